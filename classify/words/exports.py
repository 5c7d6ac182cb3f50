"""The `words` export."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import QuerySet

from annotate.bulk import CHUNK
from annotate.corpus.filters import CorpusFilter
from annotate.files.exports import Export
from classify.words.models import FoundWords, WordModel
from jobs.errors import UserError


def _chosen(model: WordModel, chosen: CorpusFilter) -> QuerySet[FoundWords]:
    return model.found.filter(tweet__in=chosen.tweets()) if chosen.chosen else model.found.all()


def _rows(chosen: CorpusFilter) -> Iterator[Sequence[Any]]:
    if not (model := chosen.project.word_models.applied()):
        raise UserError(f"“{chosen.project}” has no predicted words yet. Train a word model and run it first.")
    rows = _chosen(model, chosen).order_by("tweet_id").values_list("tweet__post_id", "words")
    return ((post_id, *word) for post_id, words in rows.iterator(CHUNK) for word in words)


def _count(chosen: CorpusFilter) -> int:
    if not (model := chosen.project.word_models.applied()):
        return 0
    if not chosen.chosen:
        return model.word_count
    return sum(map(len, _chosen(model, chosen).values_list("words", flat=True).iterator(CHUNK)))


words = Export(
    "Where each subjective word is, by the word model or the lexicon that stands in for it. Never a person's marks.",
    "word",
    ("start", "end", "score"),
    _rows,
    _count,
    tweet_fields=("id",),
)
