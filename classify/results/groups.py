"""The shares in each group of one target's items."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from annotate.labels import ANSWERS, SENTIMENTS
from classify.estimation.intervals import Interval, with_unsampled
from classify.estimation.shares import Population, Sample, estimate_shares
from classify.results.classified import Array, Classified
from classify.results.sample import MOST_UNSAMPLED, PlacedSample
from classify.results.splits import split

METHODS = {"corrected": "Corrected", "wilson": "Labels alone", "uncorrected": "Uncorrected"}


class Counting(NamedTuple):
    retweets_once: bool = False
    only_sampled: bool = False  # Leave out the items that were added after the sample was drawn.


class Share(NamedTuple):
    label: str
    items: int | None  # That the model gave this label, if it is one that the model gives.
    raw: float | None
    interval: Interval | None

    @property
    def value(self) -> float | None:
        return self.interval.estimate if self.interval else self.raw


@dataclass(frozen=True)
class Group:
    key: str
    name: str
    items: int
    unsampled: int  # Items that had no chance of being drawn.
    labels: int
    method: str  # A key of METHODS.
    answers: tuple[Share, ...]  # In the order of ANSWERS.

    @property
    def shares(self) -> tuple[Share, ...]:
        return self.answers[: len(SENTIMENTS)]

    @property
    def off_target(self) -> Share:
        return self.answers[-2]

    @property
    def cannot_tell(self) -> Share:
        return self.answers[-1]

    @property
    def method_name(self) -> str:
        return METHODS[self.method]


class _Totals(NamedTuple):
    """A row for each group. All but `counts` are over the items that had a chance of being drawn."""

    counts: Array
    sampled_counts: Array
    probabilities: Array
    squared_copies: Array


class TargetGroups:
    def __init__(
        self, classified: Classified, sample: PlacedSample, target_id: int, by: str, counting: Counting
    ) -> None:
        self._classified, self._sample, self._counting = classified, sample, counting
        self._target_id, self._rows = target_id, classified.rows_of[target_id]
        self._split = split(classified, target_id, by)
        self._last_covered = sample.last_covered_item(target_id)
        key = (target_id, by, counting.retweets_once, self._last_covered)
        self._totals = classified.remember(key, self._add_up)
        self._counts = self._totals.sampled_counts if counting.only_sampled else self._totals.counts
        present = np.flatnonzero(self._counts.any(axis=1)).tolist()
        self.positions = {self._split.keys[position]: position for position in present}

    def _is_counted(self, rows: slice | Array, *, only_sampled: bool) -> Array:
        is_counted = self._classified.counts_once[rows] | (not self._counting.retweets_once)
        return is_counted & (self._classified.item_ids[rows] <= self._last_covered) if only_sampled else is_counted

    def _add_up(self) -> _Totals:
        rows, groups, size = self._rows, self._split.groups, len(self._split.keys)
        cells = groups * 3 + self._classified.labels[rows]
        counted, covered = (self._is_counted(rows, only_sampled=only) for only in (False, True))
        counts, sampled_counts = (np.bincount(cells[mask], minlength=size * 3) for mask in (counted, covered))
        groups = groups[covered]
        sums = [np.bincount(groups, row[covered], size) for row in self._classified.probabilities[:, rows]]
        parts, copies = np.unique(self._classified.sets[rows][covered] * np.int64(size) + groups, return_counts=True)
        squares = np.bincount(parts % size, copies**2, size)
        return _Totals(counts.reshape(-1, 3), sampled_counts.reshape(-1, 3), np.transpose(sums), squares)

    @cached_property
    def _labels(self) -> tuple[Sample, Array, Array]:
        """The sample ordered by group, each label's group, and its entry. Copies may put a label in several groups."""
        entries, rows = self._sample.members(self._sample.of_target(self._target_id))
        is_counted = self._is_counted(rows, only_sampled=True)
        entries, rows, size = entries[is_counted], rows[is_counted], np.int64(len(self._sample.rows) + 1)
        keys = self._split.groups[rows - self._rows.start] * size + entries
        parts, part_of_row, copies = np.unique(keys, return_inverse=True, return_counts=True)
        groups, entries = np.divmod(parts, size)
        means = np.transpose(
            [np.bincount(part_of_row, row) / copies for row in self._classified.probabilities[:, rows]]
        )
        return (
            Sample(self._sample.labels[entries], means, self._sample.chances[entries], copies.astype(float)),
            groups,
            entries,
        )

    def _labels_in(self, key: str) -> slice:
        position = self.positions[key]
        return slice(*np.searchsorted(self._labels[1], [position, position + 1]))

    def group(self, key: str, name: str) -> Group:
        position = self.positions[key]
        counts, covered_counts = self._counts[position], self._totals.sampled_counts[position]
        items, covered = int(counts.sum()), int(covered_counts.sum())
        sample = self._labels[0][self._labels_in(key)]
        intervals: list[Interval | None] = [None] * len(ANSWERS)
        method = "uncorrected"
        if len(sample.labels) and items - covered <= MOST_UNSAMPLED * items:
            squared_copies = self._totals.squared_copies[position] if self._sample.draws_sets else covered
            population = Population(covered, self._totals.probabilities[position] / covered, squared_copies)
            shares = estimate_shares(sample, population)
            intervals = shares.intervals
            if items > covered:
                intervals = _widened(intervals, counts - covered_counts, covered)
            if intervals[0]:
                method = "corrected" if shares.is_prediction_powered else "wilson"
        answers = [
            Share(label, count, None if count is None else count / items, interval)
            for label, count, interval in zip(ANSWERS, [*counts.tolist(), None, None], intervals, strict=True)
        ]
        return Group(key, name, items, items - covered, len(sample.labels), method, tuple(answers))

    def rows(self, key: str) -> Array:
        is_counted = self._is_counted(self._rows, only_sampled=self._counting.only_sampled)
        return np.flatnonzero(is_counted & (self._split.groups == self.positions[key])) + self._rows.start

    def sampled(self, key: str) -> tuple[Array, Array]:
        """The rows of a group's sampled items, and their labels."""
        entries = self._labels[2][self._labels_in(key)]
        return self._sample.rows[entries], self._sample.labels[entries]


def _widened(intervals: list[Interval | None], later_counts: Array, covered: int) -> list[Interval | None]:
    """Add the items that came after the sample, with the model's labels."""
    later = int(later_counts.sum())
    about = covered * (1 - sum(interval.estimate for interval in intervals[len(SENTIMENTS) :] if interval))
    parts = [(later / (later + about), count / later) for count in later_counts.tolist()]
    parts += [(later / (later + covered), 0.0)] * 2
    return [interval and with_unsampled(interval, *part) for interval, part in zip(intervals, parts, strict=True)]
