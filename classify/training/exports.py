"""The `predictions` export."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import QuerySet

from annotate.bulk import CHUNK
from annotate.corpus.filters import CorpusFilter
from annotate.files.exports import Export, tweet_columns
from classify.in_use import newest_run
from classify.models import PROBABILITIES, Prediction, Run
from jobs.errors import UserError

ANSWER = ("text_label", "label", *PROBABILITIES)


def _chosen(run: Run, chosen: CorpusFilter) -> QuerySet[Prediction]:
    return run.predictions.filter(item__in=chosen.items()) if chosen.chosen else run.predictions.all()


def _rows(chosen: CorpusFilter) -> Iterator[Sequence[Any]]:
    if not (run := newest_run(chosen.project)):
        raise UserError(f"“{chosen.project}” has no predictions yet. Train a model and classify with it first.")
    columns = (*tweet_columns("item__tweet__"), "target__name", *ANSWER)
    return _chosen(run, chosen).order_by("item_id").values_list(*columns).iterator(CHUNK)


def _count(chosen: CorpusFilter) -> int:
    if not (run := newest_run(chosen.project)):
        return 0
    return _chosen(run, chosen).count() if chosen.chosen else run.item_count


predictions = Export(
    "What the newest run says of each item, before and after relaxation. Never a person's label.",
    "item",
    ("target", *ANSWER),
    _rows,
    _count,
)
