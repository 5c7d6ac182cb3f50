"""How a word model did on each held-out word, kept so that it can be scored again after an erasure."""

import io
from typing import Any, NamedTuple

import numpy as np

from annotate.bulk import chunks, listed
from annotate.storage import read_bytes, write_bytes
from classify.words.models import WordModel
from classify.words.scoring import score_words, word_f1

FILE = "outcomes.npz"


class Outcomes(NamedTuple):
    """Each array has an entry for each scored word."""

    tweet_ids: np.ndarray
    groups: np.ndarray
    parts: np.ndarray
    truth: np.ndarray
    found: np.ndarray
    in_lexicon: np.ndarray

    def only(self, rows: np.ndarray) -> Outcomes:
        return Outcomes(*(values[rows] for values in self))

    def scores(self) -> dict[str, Any]:
        return score_words(self.truth, self.found, self.parts, self.groups) if self.truth.any() else {}


def store_scores(model: WordModel, outcomes: Outcomes) -> None:
    model.scores = outcomes.scores()
    model.card["scored_on"] = len(np.unique(outcomes.tweet_ids))
    model.card["lexicon_f1"] = word_f1(outcomes.truth, outcomes.in_lexicon)
    # The file comes last, so that a job that resumes between the two still finds its work undone.
    if WordModel.objects.filter(pk=model.pk).update(scores=model.scores, card=model.card):
        np.savez_compressed(stream := io.BytesIO(), **outcomes._asdict())
        write_bytes(f"{model.folder}/{FILE}", stream.getvalue())


def forget_erased(model: WordModel) -> None:
    try:
        outcomes = Outcomes(**np.load(io.BytesIO(read_bytes(f"{model.folder}/{FILE}")), allow_pickle=False))
    except FileNotFoundError:  # It was borrowed, or trained by release 0.1.0.
        return
    tweets = model.project.tweets.values_list("pk", flat=True)
    left = [pk for pks in chunks(np.unique(outcomes.tweet_ids).tolist()) for pk in tweets.filter(pk__in=listed(pks))]
    if not (is_left := np.isin(outcomes.tweet_ids, left)).all():
        store_scores(model, outcomes.only(is_left))
