"""One selection of a project's answers, with everything that the pages, the report and the command say about it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from annotate.agreement import readings
from annotate.agreement.adjudication import FinalLabels, final_labels
from annotate.agreement.heat_map import FEW_SHARED, Cell, kappa_grid
from annotate.agreement.loading import answer_table
from annotate.agreement.marks import marked_tweets
from annotate.agreement.methods import methods_paragraph
from annotate.agreement.selection import Selection
from annotate.labelling.gold import Accuracy, gold_accuracy
from annotate.models import Annotator, Project, Target
from annotate.statistics.bootstrap import Figure
from annotate.statistics.marked_words import MarkedTweet, WordAgreement, word_agreement
from annotate.statistics.overall import NO_VARIATION, Overall
from annotate.statistics.pairs import pair
from annotate.statistics.people import Person

# Pairs grow with the square of a crowd, and beyond its busiest members they share too little to say anything.
PEOPLE_PAIRED = 200
PAIRS_WITH_INTERVALS = 100
PEOPLE_ORDERS = {
    "influence": "Lowers alpha most",
    "consensus": "Furthest from the consensus",
    "gold": "Lowest gold accuracy",
    "items": "Most items",
    "name": "Name",
}
TARGETS_OFFERED = 100


@dataclass(frozen=True)
class PersonRow:
    annotator: Annotator
    figures: Person
    alpha_change: float | None
    gold: Accuracy | None

    @property
    def gold_accuracy(self) -> float | None:
        return self.gold.share if self.gold else None

    @property
    def lean(self) -> str:
        return readings.lean_sentence(self.figures.lean)


@dataclass(frozen=True)
class PairRow:
    first: Annotator
    second: Annotator
    kappa: Figure


class Study:
    """Make one per request: it holds names and counts as they were when they were first read."""

    def __init__(self, project: Project, selection: Selection | None = None) -> None:
        self.project, self.selection = project, selection or Selection()
        self.table = answer_table(project)
        self.figures = self.table.figures(self.selection)
        self.answers = self.figures.answers

    @cached_property
    def overall(self) -> Overall:
        return self.figures.overall

    @property
    def verdict(self) -> str:
        return readings.verdict(self.overall.alpha)

    @property
    def skew(self) -> str:
        return readings.skew(self.overall)

    @property
    def coefficients(self) -> list[tuple[str, str, str, Figure]]:
        """Each one's key, name, how to read it, and its figure."""
        return [(key, *words, getattr(self.overall, key)) for key, words in readings.COEFFICIENTS.items()]

    @property
    def kinds(self) -> list[tuple[str, str, Figure]]:
        shown = list(self.overall.kinds.items())[: 2 if self.selection.sentiments else None]
        return [(kind, readings.KIND_NAMES[kind], share) for kind, share in shown]

    @cached_property
    def final_labels(self) -> FinalLabels:
        return final_labels(self.project, self.selection)

    @cached_property
    def methods(self) -> str:
        return methods_paragraph(self.project, self.selection, self.overall, self.final_labels)

    @cached_property
    def targets(self) -> list[tuple[Target, Figure]]:
        found = self.project.targets.in_bulk(self.figures.alpha_by_target)
        # Resampling a handful of items gives an interval that is far too narrow.
        return [
            (found[target], alpha if alpha.items >= FEW_SHARED else replace(alpha, low=None, high=None))
            for target, alpha in self.figures.alpha_by_target.items()
        ]

    @cached_property
    def people(self) -> list[PersonRow]:
        """Those with the most shared items first."""
        annotators, gold = self.project.annotators.in_bulk(), gold_accuracy(self.project)
        alpha = self.overall.alpha.value
        return [
            PersonRow(
                annotators[person.annotator],
                person,
                None if alpha is None or person.alpha_without is None else person.alpha_without - alpha,
                gold.get(person.annotator),
            )
            for person in self.figures.people
        ]

    def people_by(self, order: str) -> list[PersonRow]:
        """In one of `PEOPLE_ORDERS`. Those who lack the figure come last."""

        def key(person: PersonRow) -> tuple[bool, Any]:
            value = {
                "influence": person.alpha_change and -person.alpha_change,
                "consensus": person.figures.with_consensus,
                "gold": person.gold_accuracy,
                "items": -person.figures.items,
                "name": person.annotator.name.casefold(),
            }[order]
            return value is None, value or 0

        return sorted(self.people, key=key)

    @property
    def annotators(self) -> list[Annotator]:
        return [person.annotator for person in self.people]

    def partners(self, annotator: Annotator) -> list[Cell]:
        """Everyone who shares an item with this annotator, those who share the most first."""
        [(_, cells)] = kappa_grid(self.answers, [annotator], self.annotators)
        return sorted((cell for cell in cells if cell.items), key=lambda cell: -cell.items)

    @cached_property
    def pairs(self) -> list[PairRow]:
        """Those that share the most items first."""
        paired = self.annotators[:PEOPLE_PAIRED]
        grid = kappa_grid(self.answers, paired, paired)
        cells = [(one, cell) for row, (one, cells) in enumerate(grid) for cell in cells[row + 1 :] if cell.items]
        cells.sort(key=lambda entry: -entry[1].items)

        def kappa(rank: int, one: Annotator, cell: Cell) -> Figure:
            if rank < PAIRS_WITH_INTERVALS:
                return pair(self.answers, one.pk, cell.other.pk).kappa
            return Figure(cell.items, cell.kappa, reason=NO_VARIATION if cell.kappa is None else "")

        return [PairRow(one, cell.other, kappa(rank, one, cell)) for rank, (one, cell) in enumerate(cells)]

    @cached_property
    def choices(self) -> dict[str, Any]:
        """What a selection can be made from: the targets and people that have anything to compare."""
        whole, chosen = self.table.figures(Selection()), self.selection.target
        targets = whole.targets[:TARGETS_OFFERED] + ([chosen.pk] if chosen else [])
        compared = set(np.unique(whole.answers.annotator).tolist())
        return {
            "targets": self.project.targets.filter(pk__in=targets).order_by("key"),
            "batches": self.project.batches.order_by("-pk").only("name", "project"),
            "versions": self.project.guidelines.order_by("-version").values_list("version", flat=True),
            "annotators": [one for one in self.project.annotators.order_by("name") if one.pk in compared],
        }

    @cached_property
    def marked_tweets(self) -> dict[int, MarkedTweet]:
        return marked_tweets(self.project, self.selection)

    @cached_property
    def words(self) -> WordAgreement:
        return word_agreement(self.marked_tweets.values())
