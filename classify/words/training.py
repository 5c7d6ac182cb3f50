"""The job that trains a word model on the marks, and scores it."""

from contextlib import closing
from typing import Any

import numpy as np
from django.db import transaction

from annotate.bulk import chunks
from annotate.models import Project
from annotate.statistics.marked_words import MarkedTweet
from classify import encoder
from classify.evaluation.folds import grouped_folds
from classify.linguistics.lexicons import Lexicon, default_lexicon
from classify.networks.hub import NetworkError
from classify.training.lexicons import DEFAULT_NAME, load_lexicon
from classify.training.parse_cache import with_parses
from classify.words import stored
from classify.words.features import Words
from classify.words.finder import TEST, Finder, is_subjective, learn, load_encoder
from classify.words.marked import FEWEST_TWEETS, MarkedText, marked_count, marked_texts
from classify.words.models import WordErrors, WordModel
from classify.words.outcomes import Outcomes, forget_erased, store_scores
from classify.words.scoring import ALL, OTHER, word_f1
from jobs.progress import Progress


class Sample:
    """The words of the marked tweets, with the annotators' verdict and the fold of each."""

    def __init__(self, texts: list[MarkedText], words: Words, seed: int) -> None:
        self.texts, self.words = texts, words
        self.spans = np.column_stack([words.starts, words.ends])
        tallies = [
            MarkedTweet.of(0, self.spans[words.rows_of(at)].tolist(), text.marks) for at, text in enumerate(texts)
        ]
        self.shares = np.array([votes / tally.asked for tally in tallies for votes in tally.votes])
        self.truth = is_subjective(self.shares)
        groups = np.array([text.group for text in texts], np.int64)
        inside = np.array([not text.is_withheld for text in texts], bool)
        folds = np.full(len(texts), TEST)
        folds[inside] = grouped_folds(groups[inside], seed=seed)
        self.groups, self.folds, self.trained_on = groups[words.texts], folds[words.texts], int(inside.sum())
        self.training, is_test = self.folds != TEST, np.array([text.is_test for text in texts], bool)[words.texts]
        self.has_test = bool(self.truth[is_test].any())
        self.scored = is_test if self.has_test else self.training

    def outcomes(self, found: np.ndarray) -> Outcomes:
        tweet_ids = np.array([text.tweet_id for text in self.texts], np.int64)[self.words.texts]
        return Outcomes(tweet_ids, self.groups, self.words.parts, self.truth, found, self.words.in_lexicon).only(
            self.scored
        )


def train(progress: Progress, *, project_id: int, seed: int = 0, lexicon: str = "") -> dict[str, Any]:
    """`lexicon` is a key from `store_lexicon`. After a crash training starts again."""
    project = Project.objects.get(pk=project_id)
    with stored.tidying(progress):
        name, entries = load_lexicon(project, lexicon) if lexicon else (DEFAULT_NAME, default_lexicon())
        marked = marked_count(project)
        sample = _sample(project, entries, seed, progress)
        finder, found, note = _best_finder(sample, entries, seed, progress)
        progress.report("Saving the model")
        card = {
            "lexicon": name,
            "encoder": finder.encoder_name,
            "seed": seed,
            "threshold": finder.threshold,
            "marked": marked,
            "trained_on": sample.trained_on if finder.weights else 0,
            "basis": "test" if sample.has_test else "all",
            "note": note,
        }
        model = project.word_models.create(is_lexicon=not finder.weights, card=card, job_id=progress.job.pk)
        stored.save(model, finder.to_bytes())
        store_scores(model, sample.outcomes(found))
        forget_erased(model)  # Tweets may have been erased while it was trained.
        _store_errors(model, sample, found)
        WordModel.objects.filter(pk=model.pk).update(is_visible=True)
    values = {name: model.scores.get(ALL, {}).get(name, {}).get("value") for name in ("precision", "recall", "f1")}
    return values | {"model": "words", "is_lexicon": model.is_lexicon, **model.card, "scores": model.scores}


def _sample(project: Project, lexicon: Lexicon, seed: int, progress: Progress) -> Sample:
    texts, parses = marked_texts(project), []
    progress.report("Parsing tweets", 0, len(texts))
    with closing(with_parses(project.pk, texts)) as batches:
        for batch, parsed in batches:
            parses += [parsed[row.text] for row in batch]
            progress.report("Parsing tweets", len(parses), len(texts))
    return Sample(texts, Words(parses, lexicon), seed)


def _best_finder(sample: Sample, lexicon: Lexicon, seed: int, progress: Progress) -> tuple[Finder, np.ndarray, str]:
    """The finder, what it finds in tweets that it never saw, and a sentence on anything that the user should know."""
    matches, rows = sample.words.in_lexicon, sample.training
    if (tweets := len(np.unique(sample.groups[rows & sample.truth]))) < FEWEST_TWEETS:
        where = " outside the test set" if not rows.all() else ""
        needs = f"A model needs marked words in {FEWEST_TWEETS} different tweets{where}"
        return Finder(lexicon), matches, f"{needs}, and this project has {tweets or 'none'}."
    encoder_name, note = _usable_encoder(progress)
    finder, found = learn(sample.words, lexicon, encoder_name, sample.shares, sample.folds, seed, progress.report)
    if word_f1(sample.truth[rows], found[rows]) < word_f1(sample.truth[rows], matches[rows]):
        return Finder(lexicon), matches, f"A model that learned from the marks so far did worse. {note}".strip()
    return finder, found, note


def _usable_encoder(progress: Progress) -> tuple[str, str]:
    """The default may be out of reach, and the model then does without. One that the user named must load."""
    progress.report("Loading the encoder")
    try:
        load_encoder(encoder.chosen())
    except NetworkError as error:
        if encoder.chosen() != encoder.DEFAULT:
            raise
        return "", f"It was trained without an encoder, which costs several points of F. {error}"
    return encoder.chosen(), ""


def _store_errors(model: WordModel, sample: Sample, found: np.ndarray) -> None:
    outcomes = {"right": sample.truth & found, "missed": sample.truth & ~found, "extra": found & ~sample.truth}

    def errors_in(text: int) -> WordErrors:
        rows = sample.words.rows_of(text)
        spans = {name: sample.spans[rows][chosen[rows]].tolist() for name, chosen in outcomes.items()}
        parts = sample.words.parts[rows]
        kinds = {f"{name}-{part or OTHER}" for name in ("missed", "extra") for part in parts[outcomes[name][rows]]}
        tweet_id, count = sample.texts[text].tweet_id, len(spans["missed"]) + len(spans["extra"])
        return WordErrors(model=model, tweet_id=tweet_id, count=count, kinds=" ".join(sorted(kinds)), **spans)

    wrong = np.unique(sample.words.texts[sample.scored & (sample.truth != found)]).tolist()
    for chunk in chunks(map(errors_in, wrong)):
        with transaction.atomic():
            present = model.project.tweets.in_bulk([errors.tweet_id for errors in chunk])
            WordErrors.objects.bulk_create(errors for errors in chunk if errors.tweet_id in present)
