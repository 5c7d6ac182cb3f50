"""Divide one target's items into groups: by period, or by the value of a meta column."""

from dataclasses import dataclass

import numpy as np

from classify.estimation.shares import FEWEST_LABELS
from classify.results.classified import NO_TIME, Array, Classified

PERIODS = {"hour": "h", "day": "D", "week": "D", "month": "M", "year": "Y"}
BY_COLUMN = "meta:"
# The key of the items that have no time or no value. A value never starts with a space.
MISSING = " none"
READABLE_PERIODS = 31


@dataclass(frozen=True)
class Split:
    keys: list[str]  # Periods in order, as ISO dates; values with the most frequent first.
    groups: Array  # Each of the target's rows, as a position in `keys`.


def split(classified: Classified, target_id: int, by: str) -> Split:
    """`by` is one of PERIODS, BY_COLUMN and a column's name, or "" for one group, whose key is the target's id."""
    rows = classified.rows_of[target_id]
    if not by:
        return Split([str(target_id)], np.broadcast_to(np.int32(0), rows.stop - rows.start))
    if by in PERIODS:
        return classified.remember((target_id, by), lambda: _by_period(classified.hours[rows], by))
    return classified.remember((target_id, by), lambda: _by_value(*classified.column(by.removeprefix(BY_COLUMN)), rows))


def _by_period(hours: Array, period: str) -> Split:
    distinct, groups = np.unique(hours, return_inverse=True)
    is_timed = distinct != NO_TIME
    starts, periods = np.unique(_starts(distinct[is_timed], period), return_inverse=True)
    keys = [f"{start.replace('T', ' ')}:00" if period == "hour" else start for start in starts.astype(str).tolist()]
    period_of = np.full(len(distinct), len(keys), np.int32)
    period_of[is_timed] = periods
    return Split(keys if is_timed.all() else [*keys, MISSING], period_of[groups])


def _starts(hours: Array, period: str) -> Array:
    starts = hours.astype("datetime64[h]").astype(f"datetime64[{PERIODS[period]}]")
    # Day 0 was a Thursday, and weeks start on Monday.
    return starts - (starts.astype(np.int64) + 3) % 7 if period == "week" else starts


def _by_value(values: list[str], codes: Array, rows: slice) -> Split:
    counts = np.bincount(codes[rows], minlength=len(values))
    present = sorted(np.flatnonzero(counts).tolist(), key=lambda code: (not code, -counts[code], values[code]))
    group_of = np.zeros(len(values), np.int32)
    group_of[present] = np.arange(len(present))
    return Split([values[code] or MISSING for code in present], group_of[codes[rows]])


def period_counts(classified: Classified, target_id: int) -> dict[str, int]:
    """How many hours, days and so on hold the target's tweets. Empty where they have no times."""

    def count() -> dict[str, int]:
        hours = np.unique(classified.hours[classified.rows_of[target_id]])
        hours = hours[hours != NO_TIME]
        return {period: len(np.unique(_starts(hours, period))) for period in PERIODS if len(hours)}

    return classified.remember((target_id, "periods"), count)


def natural_period(counts: dict[str, int], labels: int) -> str:
    """The finest period that is readable and has labels enough to be corrected, or else the coarsest that divides."""
    dividing = {period: count for period, count in reversed(counts.items()) if count > 1}
    most = min(labels // FEWEST_LABELS, READABLE_PERIODS) if labels else READABLE_PERIODS
    fitting = [period for period, count in dividing.items() if count <= most]
    return max(fitting, key=dividing.__getitem__, default=next(iter(dividing), ""))
