"""Freeze a model's labelled items with its held-out answers, and read them back as arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db import transaction

from annotate.bulk import chunks, insert_rows
from annotate.labels import CODES, SENTIMENTS
from annotate.models import Item
from classify.evaluation.calibration import calibration
from classify.evaluation.scores import score
from classify.models import PROBABILITIES, HeldOut, Model
from classify.training.training_data import NO_LABEL, TrainingData

# A code of NO_LABEL takes the last entry.
LABELS = np.array([*SENTIMENTS, ""], object)


@dataclass(frozen=True)
class LabelledArrays:
    item_ids: np.ndarray
    groups: np.ndarray
    folds: np.ndarray
    training: np.ndarray
    scoring: np.ndarray
    weights: np.ndarray
    probabilities: np.ndarray

    @property
    def scored(self) -> np.ndarray:
        return self.weights > 0

    def scores(self, predicted: np.ndarray) -> dict[str, Any]:
        """Of one code for each item, or NO_LABEL where there is none. Empty if nothing can be scored."""
        if not (rows := self.scored & (predicted != NO_LABEL)).any():
            return {}
        return dict(score(self.scoring[rows], predicted[rows], self.groups[rows], self.weights[rows]))


def arrays_of(model: Model) -> LabelledArrays:
    fields = ("item_id", "group_key", "fold", "training_label", "scoring_label", "weight", *PROBABILITIES)
    rows = list(model.held_out.order_by("item_id").values_list(*fields))
    coded = [(*row[:3], CODES.get(row[3], NO_LABEL), CODES.get(row[4], NO_LABEL)) for row in rows]
    item_ids, groups, folds, training, scoring = np.array(coded, np.int64).reshape(-1, 5).T
    numbers = np.array([row[5:] for row in rows], float).reshape(-1, 1 + len(PROBABILITIES))
    return LabelledArrays(item_ids, groups, folds, training, scoring, numbers[:, 0], numbers[:, 1:])


def freeze(model: Model, data: TrainingData, folds: np.ndarray, probabilities: np.ndarray) -> None:
    """Store the rows, and on the model their scores."""
    columns = {
        "item_id": data.item_ids,
        "group_key": data.groups,
        "fold": folds,
        "training_label": LABELS[data.training],
        "scoring_label": LABELS[data.scoring],
        "weight": data.weights,
        "text_label": LABELS[probabilities.argmax(axis=1)],
        **dict(zip(PROBABILITIES, probabilities.T, strict=True)),
        "confidence": probabilities.max(axis=1),
    }
    for chunk in chunks(zip(*(values.tolist() for values in columns.values()), strict=True)):
        with transaction.atomic():
            # Tweets may have been erased while the model was trained.
            alive = set(Item.objects.filter(pk__in=[row[0] for row in chunk]).values_list("pk", flat=True))
            insert_rows(HeldOut, ["model_id", *columns], [(model.pk, *row) for row in chunk if row[0] in alive])
    model.basis = data.basis
    store_scores(model)


def store_scores(model: Model) -> None:
    frozen = arrays_of(model)
    model.scores = frozen.scores(frozen.probabilities.argmax(axis=1))
    if (rows := frozen.scored).any():
        model.scores["calibration"] = calibration(
            frozen.scoring[rows], frozen.probabilities[rows], frozen.weights[rows]
        )
    model.save(update_fields=["scores", "basis"])
