"""A project's independent answers as arrays, kept in memory from one request to the next.

Reading the rows costs more than every statistic together. While people label, only their new answers are read.
"""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np
from django.db.models import Case, Count, QuerySet, Sum, When
from django.db.models.functions import Coalesce

from annotate.agreement.selection import Selection
from annotate.labels import CODES
from annotate.models import Judgment, Project
from annotate.statistics import overall, people
from annotate.statistics.answers import Answers, Integers
from annotate.statistics.bootstrap import Figure

COLUMNS = (
    "pk",
    "item_id",
    "annotator_id",
    Case(*(When(label=label, then=code) for label, code in CODES.items())),
    "item__tweet__group_key",
    "item__target_id",
    Coalesce("guideline_id", 0),
)
TARGETS_COMPARED = 12
SELECTIONS_KEPT = 8


@dataclass(frozen=True)
class Figures:
    """The statistics of one selection, each worked out when it is first wanted."""

    answers: Answers
    item_targets: Integers

    @cached_property
    def overall(self) -> overall.Overall:
        return overall.overall(self.answers)

    @cached_property
    def people(self) -> list[people.Person]:
        return people.people(self.answers)

    @cached_property
    def targets(self) -> list[int]:
        """Those with the most items first."""
        targets, items = np.unique(self.item_targets, return_counts=True)
        return targets[np.argsort(-items, kind="stable")].tolist()

    @cached_property
    def alpha_by_target(self) -> dict[int, Figure]:
        tallies, groups = self.answers.tallies, self.answers.item_groups
        rows = {target: self.item_targets == target for target in self.targets[:TARGETS_COMPARED]}
        return {target: overall.alpha(tallies[wanted], groups[wanted]) for target, wanted in rows.items()}


@dataclass(frozen=True)
class Table:
    rows: Integers  # One per judgment, with the values of COLUMNS.
    selections: dict[Selection, Figures] = field(default_factory=dict)

    @property
    def stamp(self) -> tuple[int, int]:
        """A judgment's answer never changes and its id is never reused, so the ids stand for the content."""
        return len(self.rows), int(self.rows[:, 0].sum())

    def figures(self, selection: Selection) -> Figures:
        if not (figures := self.selections.get(selection)):
            if len(self.selections) >= SELECTIONS_KEPT:
                self.selections.clear()
            figures = self.selections[selection] = self._select(selection)
        return figures

    def _select(self, selection: Selection) -> Figures:
        _, item, annotator, code, group, target, guideline = self.rows.T
        wanted = np.ones(len(item), bool)
        if selection.target:
            wanted &= target == selection.target.pk
        if selection.batch:
            wanted &= np.isin(item, list(selection.batch.entries.values_list("item_id", flat=True)))
        if selection.guideline:
            wanted &= guideline == selection.guideline.pk
        if selection.annotators:
            wanted &= np.isin(annotator, [chosen.pk for chosen in selection.annotators])
        answers = Answers.overlapping(
            item[wanted], annotator[wanted], code[wanted], group[wanted], scale=len(selection.labels)
        )
        order = np.argsort(item)
        return Figures(answers, target[order[np.searchsorted(item[order], answers.item[answers.first])]])


@dataclass
class _Latest:
    table: Table


@lru_cache(maxsize=4)
def _latest(*project_state: object) -> _Latest:
    return _Latest(Table(np.empty((0, len(COLUMNS)), np.int64)))


def answer_table(project: Project) -> Table:
    # New tweets can join old groups, as when a retweet's original arrives, so they start the table afresh.
    latest = _latest(project.pk, project.created_at, project.tweet_count, project.item_count)
    judgments, table = project.judgments.for_agreement(), latest.table
    if not len(table.rows):
        table = Table(_read(judgments))
    elif (stamp := tuple(judgments.aggregate(count=Count("pk"), ids=Sum("pk")).values())) != table.stamp:
        table = Table(_superseded(table.rows, _read(judgments.filter(pk__gt=int(table.rows[:, 0].max())))))
        if table.stamp != stamp:  # Something was withdrawn or erased.
            table = Table(_read(judgments))
    latest.table = table
    return table


def _read(judgments: QuerySet[Judgment]) -> Integers:
    return np.fromiter(chain.from_iterable(judgments.values_list(*COLUMNS)), np.int64).reshape(-1, len(COLUMNS))


def _superseded(old: Integers, new: Integers) -> Integers:
    """The new rows, and the old ones that they do not replace."""
    rows = np.vstack([old, new])
    item_and_annotator = rows[:, 1] * (rows[:, 2].max() + 1) + rows[:, 2]
    return np.vstack([old[~np.isin(item_and_annotator[: len(old)], item_and_annotator[len(old) :])], new])
