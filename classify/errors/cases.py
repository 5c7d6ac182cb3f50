"""Rows of a review, with their tweets, ready to show."""

from dataclasses import dataclass

import numpy as np

from annotate.corpus.threads import attach_context
from annotate.judgments import note_model_shown
from annotate.models import Item, Project
from classify.errors.review import STEPS, Review
from classify.training.held_out import LABELS


@dataclass(frozen=True)
class Case:
    item: Item
    truth: str  # The label as it stood when the model was trained.
    said: str
    probabilities: list[float]
    text_said: str
    text_probabilities: list[float]
    failed_step: str

    @property
    def confidence(self) -> float:
        return max(self.probabilities)

    @property
    def step_meaning(self) -> str:
        return STEPS.get(self.failed_step, "")


def show_cases(project: Project, review: Review, rows: np.ndarray, *, as_trained: bool = False) -> list[Case]:
    """From here on, what a reviewer says of these items feeds training only."""
    frozen = review.frozen
    item_ids = frozen.item_ids[rows].tolist()
    note_model_shown(item_ids)
    items = Item.objects.select_related("tweet", "target").prefetch_related("cause_tags").in_bulk(item_ids)
    attach_context(project, (item.tweet for item in items.values()))
    return [
        Case(
            items[item_id],
            LABELS[(frozen.training if as_trained else frozen.scoring)[row]],
            LABELS[review.said[row]],
            review.probabilities[row].tolist(),
            LABELS[review.text_said[row]],
            frozen.probabilities[row].tolist(),
            str(review.failed_steps[row]),
        )
        for row, item_id in zip(rows, item_ids, strict=True)
        if item_id in items
    ]
