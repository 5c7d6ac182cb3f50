"""A review in figures, for the Errors page and for the report."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from annotate.labels import SENTIMENTS
from annotate.models import Project
from classify.errors.causes import count_causes
from classify.errors.charts import calibration_of
from classify.errors.review import STEPS, Review, Subject, review_of
from classify.errors.slices import Slice, ranked_slices
from classify.evaluation.scores import confusion
from classify.models import Model, Run
from classify.results.sample import MOST_UNSAMPLED

HEAT_LEVELS = 5
LISTED_SLICES = 10


class Cell(NamedTuple):
    said: str
    items: int
    heat: int


@dataclass(frozen=True)
class Summary:
    project: Project
    review: Review

    @cached_property
    def scores(self) -> dict[str, Any]:
        """Empty where no label can be scored."""
        return self.review.subject.scores if self.review.frozen.scored.any() else {}

    @property
    def is_biased(self) -> bool:
        """Whether the scored labels are no random sample, so that scores may not hold for the project."""
        return self.review.subject.model.basis == Model.Basis.ALL

    @cached_property
    def _frames(self) -> list[dict[str, Any]]:
        """Of the samples that the scores can rest on."""
        model = self.review.subject.model
        batches = self.project.batches.filter(frame__isnull=False, created_at__lte=model.created_at)
        batches = batches.filter(is_test=True) if model.basis == Model.Basis.TEST else batches
        return [frame for frame in batches.values_list("frame", flat=True) if frame]

    @cached_property
    def is_outgrown(self) -> bool:
        """Whether many items came after every sample, and so had no chance of being scored."""
        last = max((frame["last_item_id"] for frame in self._frames), default=None)
        tolerated = int(MOST_UNSAMPLED * self.project.item_count)
        return last is not None and self.project.items.filter(pk__gt=last)[tolerated:].exists()

    @cached_property
    def unreached_targets(self) -> int:
        """How many of the project's targets lay outside every sample."""
        drawn_from = [frame["target_ids"] for frame in self._frames]
        if not drawn_from or not all(drawn_from):
            return 0
        return self.project.targets.filter(item_count__gt=0).exclude(pk__in=set().union(*drawn_from)).count()

    @property
    def errors(self) -> int:
        return int(self.review.is_error.sum())

    @property
    def classes(self) -> list[tuple[str, Any]]:
        return [(label, self.scores["classes"][label]) for label in SENTIMENTS]

    @property
    def matrix(self) -> list[tuple[str, list[Cell]]]:
        """By human label. A cell's heat is its share of its row."""
        rows = self.review.frozen.scored
        counts = confusion(self.review.frozen.scoring[rows], self.review.said[rows]).tolist()
        return [
            (
                truth,
                [
                    Cell(said, n, n and ceil(HEAT_LEVELS * n / sum(row)))
                    for said, n in zip(SENTIMENTS, row, strict=True)
                ],
            )
            for truth, row in zip(SENTIMENTS, counts, strict=True)
        ]

    @property
    def steps(self) -> list[tuple[str, str, int]]:
        counts = ((step, int(np.sum(self.review.failed_steps == step))) for step in STEPS)
        return [(step, STEPS[step], count) for step, count in counts if count]

    @property
    def calibration_error(self) -> float:
        return calibration_of(self.review)["error"]

    @cached_property
    def slices(self) -> list[Slice]:
        return ranked_slices(self.project, self.review)[:LISTED_SLICES]

    @cached_property
    def _causes(self) -> tuple[list[tuple[str, int]], int]:
        return count_causes(self.project, self.review)

    @property
    def causes(self) -> list[tuple[str, int]]:
        return [(cause, count) for cause, count in self._causes[0] if count]

    @property
    def tagged(self) -> int:
        return self._causes[1]


def summary(run: Run) -> Summary:
    return Summary(run.project, review_of(run.project, Subject(run.model, run if run.base_id else None)))
