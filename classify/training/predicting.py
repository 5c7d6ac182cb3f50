"""Ask a trained model, always through an estimator that never saw the tweet's group."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import compress

import numpy as np
from django.db.models import Count, Q

from annotate.labels import SENTIMENTS
from annotate.models import Item, Project
from classify.jiang.examples import Example
from classify.linguistics.pipeline import LANGUAGE, is_other_language
from classify.models import Model
from classify.training import encoding_cache, questions
from classify.training.answer_cache import Answers
from classify.training.parse_cache import in_batches, parsed, with_parses
from classify.training.questions import Question
from classify.training.stored import FINAL, folds_of_groups, load_estimator
from jobs.progress import Progress

Router = Callable[[int, int], int]


def router(model: Model, group_key: int | None = None) -> Router:
    """Gives the fold whose estimator answers for a tweet's id and group key. Naming one group spares the others."""
    by_group, by_tweet = folds_of_groups(model), {}
    if not model.borrowed_from:
        rows = model.held_out.all() if group_key is None else model.held_out.filter(item__tweet__group_key=group_key)
        # A later import can move a tweet to another group, as when a retweet's original arrives.
        for tweet_id, group_now, fold in rows.order_by("pk").values_list(
            "item__tweet", "item__tweet__group_key", "fold"
        ):
            by_tweet[tweet_id] = fold
            if fold != FINAL:
                by_group.setdefault(group_now, fold)
    return lambda tweet_id, group: by_tweet.get(tweet_id, by_group.get(group, FINAL))


def answers(
    model: Model, asked: Iterable[Question], fold: int | None = None
) -> Generator[tuple[list[Question], np.ndarray]]:
    """Yield batches of the questions, each with its probabilities."""
    return answer_batches(model, in_batches(asked), fold)


def answer_batches(
    model: Model, asked: Iterable[list[Question]], fold: int | None = None
) -> Generator[tuple[list[Question], np.ndarray]]:
    """A batch's answers depend on no other batch, so a run's labels do not depend on who answers which."""
    fold_of = router(model) if fold is None else lambda tweet_id, group: fold
    waiting: deque[Answers] = deque()

    def unanswered() -> Iterator[list[Question]]:
        for batch in asked:
            waiting.append(known := Answers(model, batch, [fold_of(each.tweet_id, each.group_key) for each in batch]))
            yield list(compress(batch, known.is_new))

    with closing(parsed(model.project_id, unanswered())) as batches:
        for _, parses in batches:
            known = waiting.popleft()
            for each in np.unique(known.folds[known.is_new]).tolist():
                rows = known.is_new & (known.folds == each)
                estimator, new = load_estimator(model, each), list(compress(known.questions, rows))
                examples = encoding_cache.examples(model.project_id, estimator, new, parses)
                known.probabilities[rows] = estimator.predict_proba(examples)
            known.keep()
            yield known.questions, known.probabilities


def probabilities(
    model: Model,
    pairs: Iterable[Sequence[int]],
    fold: int | None = None,
    progress: Progress | None = None,
    stage: str = "Classifying related tweets",
) -> np.ndarray:
    """A row for each pair of a tweet's id and a target's, item or not. A tweet that is gone says nothing."""
    distinct, place = np.unique(np.array(list(pairs), np.int64).reshape(-1, 2), axis=0, return_inverse=True)
    rows = {(tweet_id, target_id): row for row, (tweet_id, target_id) in enumerate(distinct.tolist())}
    found, done = np.full((len(rows), len(SENTIMENTS)), 1 / len(SENTIMENTS)), 0
    with closing(answers(model, questions.of_pairs(rows), fold)) as batches:
        for batch, answered in batches:
            found[[rows[question.tweet_id, question.target_id] for question in batch]] = answered
            done += len(batch)
            if progress:
                progress.report(stage, done, len(rows))
    return found[place.ravel()]


def fold_for(model: Model, item: Item) -> int:
    return router(model, item.tweet.group_key)(item.tweet_id, item.tweet.group_key)


def examples_of(items: Iterable[Item]) -> list[Example]:
    """The items are of one project."""
    items = list(items)
    if not items:
        return []
    asked = questions.of_pairs((item.tweet_id, item.target_id) for item in items)
    examples = {
        question.item_id: question.example(parses)
        for batch, parses in with_parses(items[0].project_id, asked)
        for question in batch
    }
    return [examples[item.pk] for item in items]


def other_language_count(project: Project) -> int:
    counts = project.tweets.filter(~Q(lang=""), ~Q(lang="en")).values_list("lang").annotate(Count("items"))
    return sum(count for lang, count in counts.order_by() if is_other_language(lang))


def language_warning(project: Project, encoder: str = "") -> str:
    if "multilingual" in encoder.lower() or not (count := other_language_count(project)):
        return ""
    subject = "1 item is" if count == 1 else f"{count:,} items are"
    return f"{subject} known not to be in {LANGUAGE}. Only a multilingual encoder reads other languages well."
