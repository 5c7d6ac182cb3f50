"""Who gave which answer on which item, as arrays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from annotate.labels import ANSWERS

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Answers:
    """One entry per answer, sorted by item and then annotator, on items that have two or more.

    Build it with `overlapping`. `code` is a position in `ANSWERS`, below `scale`. Items that share a `group` are
    not independent, and are resampled together.
    """

    item: Integers
    annotator: Integers
    code: Integers
    group: Integers
    scale: int = len(ANSWERS)

    @classmethod
    def overlapping(
        cls, item: Integers, annotator: Integers, code: Integers, group: Integers, scale: int = len(ANSWERS)
    ) -> Answers:
        """Keep the answers within `scale` that have another beside them. An annotator answers an item once."""
        order = np.argsort(item * (annotator.max(initial=0) + 1) + annotator, kind="stable")
        return cls(item[order], annotator[order], code[order], group[order], scale).where(code[order] < scale)

    def where(self, wanted: Flags) -> Answers:
        """The wanted answers, less those left alone on their item."""
        kept = np.flatnonzero(wanted)
        kept = kept[np.bincount(self.row[kept])[self.row[kept]] > 1]
        return Answers(self.item[kept], self.annotator[kept], self.code[kept], self.group[kept], self.scale)

    @cached_property
    def first(self) -> Integers:
        """Where each item's answers start."""
        return np.flatnonzero(np.diff(self.item, prepend=self.item[:1] - 1))

    @cached_property
    def row(self) -> Integers:
        """Each answer's row in `tallies`."""
        return np.repeat(np.arange(len(self.first)), np.diff(self.first, append=len(self.item)))

    @cached_property
    def tallies(self) -> Integers:
        """How often each item (row) got each answer (column)."""
        cells = len(self.first) * self.scale
        return np.bincount(self.row * self.scale + self.code, minlength=cells).reshape(-1, self.scale)

    @property
    def item_groups(self) -> Integers:
        return self.group[self.first]
