"""What can be exported. `settings.EXPORTS` lists these three and those of the apps above."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import orjson
from django.db.models import Exists, OuterRef, QuerySet, Subquery, TextField, Value
from django.db.models.functions import Cast

from annotate.bulk import CHUNK
from annotate.corpus.filters import LABELLED, CorpusFilter
from annotate.models import Item, Judgment, Marks, Tweet
from annotate.readers.record import TWEET_FIELDS

META_JSON = Cast("meta", TextField())


@dataclass(frozen=True)
class Export:
    description: str
    noun: str
    # The names of what follows the tweet's fields in each row.
    fields: Sequence[str]
    rows: Callable[[CorpusFilter], Iterable[Sequence[Any]]]
    count: Callable[[CorpusFilter], int]
    tweet_fields: Sequence[str] = TWEET_FIELDS


def tweet_columns(path: str = "") -> list[str]:
    """For `values_list`, given the path from the queried model to its tweet."""
    return [path + ("post_id" if field == "id" else field) for field in TWEET_FIELDS]


def _tweets(chosen: CorpusFilter) -> QuerySet[Tweet]:
    return chosen.tweets() if chosen.chosen else chosen.project.tweets.all()


def _tweet_rows(chosen: CorpusFilter) -> Iterator[Sequence[Any]]:
    """The last value is the JSON of the tweet's other columns, which `download.py` spreads out."""
    return _tweets(chosen).order_by("pk").values_list(*tweet_columns(), "is_context", META_JSON).iterator(CHUNK)


def meta_kinds(chosen: CorpusFilter) -> dict[str, set[type]]:
    """Each of the tweets' other columns, with the kinds of value in it."""
    kinds: dict[str, set[type]] = {}
    for meta in _tweets(chosen).exclude(meta={}).values_list(META_JSON, flat=True).iterator(CHUNK):
        for name, value in orjson.loads(meta).items():
            kinds.setdefault(name, set()).add(type(value))
    return kinds


def _judgments(chosen: CorpusFilter) -> QuerySet[Judgment]:
    """Answers to practice and gold items are left out: they would come back from a file as labels."""
    judgments = Judgment.objects.current().filter(project=chosen.project, purpose=Judgment.Purpose.LABEL)
    return judgments.filter(item__in=chosen.items()) if chosen.chosen else judgments


def _marks_alone(chosen: CorpusFilter) -> QuerySet[Marks]:
    labels = Judgment.objects.current().filter(purpose=Judgment.Purpose.LABEL)
    labelled = labels.filter(item__tweet=OuterRef("tweet"), annotator=OuterRef("annotator"))
    marks = chosen.project.marks.filter(~Exists(labelled))
    return marks.filter(tweet__in=chosen.tweets()) if chosen.chosen else marks


def _judgment_rows(chosen: CorpusFilter) -> Iterator[Sequence[Any]]:
    marks = Marks.objects.filter(tweet=OuterRef("item__tweet"), annotator=OuterRef("annotator"))
    answer = ("item__target__name", "annotator__name", "label", Subquery(marks.values("words")))
    yield from _judgments(chosen).order_by("pk").values_list(*tweet_columns("item__tweet__"), *answer).iterator(CHUNK)
    no_target, no_label = Value("", TextField()), Cast(Value(""), TextField())
    words = (no_target, "annotator__name", no_label, "words")
    yield from _marks_alone(chosen).order_by("pk").values_list(*tweet_columns("tweet__"), *words).iterator(CHUNK)


def _labelled(chosen: CorpusFilter) -> QuerySet[Item]:
    return chosen.items().filter(LABELLED)


def _label_rows(chosen: CorpusFilter) -> Iterator[Sequence[Any]]:
    columns = (*tweet_columns("tweet__"), "target__name", "final_label", "final_source")
    return _labelled(chosen).order_by("pk").values_list(*columns).iterator(CHUNK)


tweets = Export(
    "Each tweet with its links and other columns, and those that came only as context.",
    "tweet",
    ("context",),
    _tweet_rows,
    lambda chosen: _tweets(chosen).count(),
)
judgments = Export(
    "Each annotator's current answer on each item, with the words that they marked.",
    "answer",
    ("target", "annotator", "label", "words"),
    _judgment_rows,
    lambda chosen: _judgments(chosen).count() + _marks_alone(chosen).count(),
)
labels = Export(
    "Each item that has a final label, and where that came from.",
    "item",
    ("target", "label", "source"),
    _label_rows,
    lambda chosen: _labelled(chosen).count(),
)
