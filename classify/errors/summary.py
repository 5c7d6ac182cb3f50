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
from classify.training.stored import fold_count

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
        basis = self.review.subject.model.basis
        if basis == Model.Basis.TEST:
            return self.project.batches.filter(is_test=True, frame__isnull=True).exists()
        return basis == Model.Basis.ALL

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

    @property
    def methods(self) -> str:
        if not self.scores:
            return "The model could not be scored, since the project had no positive, neutral or negative label."
        held_out = (
            "of a test set that was kept out of training"
            if self.review.subject.model.basis == Model.Basis.TEST
            else f"by {fold_count(self.review.subject.model)}-fold cross-validation that kept each tweet "
            "with its duplicates and retweets"
        )
        sample = (
            "These labels are not a random sample, so the scores may not hold for the other items."
            if self.is_biased
            else "These labels are a random sample, and each was weighted by its chance of being drawn."
        )
        accuracy, macro_f1 = (_with_interval(self.scores[name]) for name in ("accuracy", "macro_f1"))
        return (
            f"The model was scored on {self.scores['items']:,} labelled items {held_out}. Its accuracy was {accuracy} "
            f"and its macro-F1 {macro_f1}, against an accuracy of {self.scores['majority']['value']:.1%} for always "
            f"answering {self.scores['majority_label']}. {sample}"
        )


def _with_interval(estimate: dict[str, Any]) -> str:
    interval = "" if estimate["low"] is None else f" (95% interval {estimate['low']:.1%} to {estimate['high']:.1%})"
    return f"{estimate['value']:.1%}{interval}"


def summary(run: Run) -> Summary:
    return Summary(run.project, review_of(run.project, Subject(run.model, run if run.base_id else None)))
