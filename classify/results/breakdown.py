"""A table of shares: one group for each target, or one target's items by period or by a meta column."""

from abc import ABC, abstractmethod
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from annotate.models import Project
from classify.estimation.intervals import Interval, difference
from classify.results.classified import Classified
from classify.results.groups import Counting, Group, Share, TargetGroups
from classify.results.sample import PlacedSample
from classify.results.splits import BY_COLUMN, MISSING, PERIODS, natural_period, period_counts
from jobs.errors import UserError

WHOLE = "all"


class Gap(NamedTuple):
    label: str
    raw: float
    interval: Interval | None

    @property
    def is_clear(self) -> bool:
        return self.interval is not None and not self.interval.low <= 0 <= self.interval.high


class Comparison(NamedTuple):
    first: Group
    second: Group
    gaps: list[Gap]


class Breakdown(ABC):
    heading: str
    names: dict[str, str]  # Of the groups, by key and in order.
    is_timeline = False

    def __init__(self, project: Project, classified: Classified, counting: Counting) -> None:
        self.classified, self.counting = classified, counting
        self.sample = PlacedSample(project, classified)

    @abstractmethod
    def holder(self, key: str) -> TargetGroups:
        """What holds the group of this key."""

    def name_of(self, key: str) -> str:
        if key not in self.names:
            raise UserError(f"These results have no group “{key}”.")
        return self.names[key]

    def group(self, key: str) -> Group:
        name = self.name_of(key)
        return self.holder(key).group(key, name)

    def groups(self, part: slice = slice(None)) -> list[Group]:
        return [self.group(key) for key in list(self.names)[part]]

    def compare(self, first_key: str, second_key: str) -> Comparison:
        first, second = self.group(first_key), self.group(second_key)
        return Comparison(first, second, list(map(_gap, first.shares, second.shares, strict=True)))


def _gap(first: Share, second: Share) -> Gap:
    interval = difference(first.interval, second.interval) if first.interval and second.interval else None
    return Gap(first.label, (first.raw or 0) - (second.raw or 0), interval)


class ByTarget(Breakdown):
    """The largest target first."""

    heading = "Target"

    def __init__(self, project: Project, classified: Classified, counting: Counting) -> None:
        super().__init__(project, classified, counting)
        sizes = {pk: rows.stop - rows.start for pk, rows in classified.rows_of.items()}
        if counting.only_sampled:
            sizes = {pk: size for pk, size in sizes.items() if self.holder(str(pk)).positions}
        targets = sorted(
            (-sizes[pk], name, pk) for pk, name in project.targets.values_list("pk", "name") if pk in sizes
        )
        self.names = {str(pk): name for _, name, pk in targets}

    def holder(self, key: str) -> TargetGroups:
        return TargetGroups(self.classified, self.sample, int(key), "", self.counting)


class OneTarget(Breakdown):
    """`by` is WHOLE, a period, or BY_COLUMN and a column. It defaults to the period that suits the target's dates."""

    def __init__(
        self, project: Project, classified: Classified, counting: Counting, target_id: int, name: str, by: str
    ) -> None:
        super().__init__(project, classified, counting)
        self.target_id, self.name = target_id, name
        periods = period_counts(classified, target_id)
        self.splits = {WHOLE: "Not split"}
        self.splits |= {each: each.capitalize() for each in periods}
        self.splits |= {BY_COLUMN + column: column for column in classified.columns}
        self.by = by or natural_period(periods, len(self.sample.of_target(target_id))) or WHOLE
        if self.by not in self.splits:
            raise UserError(f"{name} cannot be split by “{by.removeprefix(BY_COLUMN)}”.")
        self.heading, self.is_timeline = self.splits[self.by], self.by in PERIODS
        self._whole = TargetGroups(classified, self.sample, target_id, "", counting)
        if not self._whole.positions:
            raise UserError(f"The random sample covers no item of {name}.")
        self.names = {}
        if self.by != WHOLE:
            self._groups = TargetGroups(classified, self.sample, target_id, self.by, counting)
            missing = "No time" if self.is_timeline else "No value"
            self.names = {key: missing if key == MISSING else key for key in self._groups.positions}

    def holder(self, key: str) -> TargetGroups:
        return self._groups

    def part(self, key: str) -> tuple[TargetGroups, str]:
        """A group's holder and its key there. "" stands for the whole target."""
        if not key:
            return self._whole, str(self.target_id)
        self.name_of(key)
        return self._groups, key

    @cached_property
    def whole(self) -> Group:
        return replace(self._whole.group(str(self.target_id), self.name), key="")
