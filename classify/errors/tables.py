"""The tables of the Errors page, for CSV."""

from collections.abc import Callable

from annotate.files.writers import Table
from annotate.labels import SENTIMENTS
from classify.errors.slices import ranked_slices
from classify.errors.summary import Summary

ENDS = ("value", "low", "high")


def _scores(summary: Summary) -> Table:
    whole = [("", summary.scores, name) for name in ("accuracy", "macro_f1", "majority")]
    by_label = [(label, of, name) for label, of in summary.classes for name in ("precision", "recall", "f1")]
    rows = [[name, label, of["items"], *(of[name][end] for end in ENDS)] for label, of, name in whole + by_label]
    return Table(["measure", "label", "items", *ENDS], rows)


def _confusion(summary: Summary) -> Table:
    rows = [[truth, *(cell.items for cell in cells)] for truth, cells in summary.matrix]
    return Table(["human_label", *(f"model_{label}" for label in SENTIMENTS)], rows)


def _slices(summary: Summary) -> Table:
    found = ranked_slices(summary.project, summary.review)
    rows = [[each.name, each.items, each.errors, each.error_rate, each.excess] for each in found]
    return Table(["slice", "items", "errors", "error_rate", "extra_errors"], rows)


TABLES: dict[str, Callable[[Summary], Table]] = {"scores": _scores, "confusion": _confusion, "slices": _slices}
