"""Should we label more? Train again on nested parts of the labels, and score each on the same held-out items."""

from typing import Any

import numpy as np

from annotate.labels import SENTIMENTS
from classify.errors.models import LearningCurve
from classify.evaluation.comparison import compare
from classify.models import HeldOut, Model
from classify.training.fitting import features_of
from classify.training.held_out import LabelledArrays, arrays_of
from classify.training.kinds import KINDS
from classify.training.stored import load_estimator
from classify.training.training_data import NO_LABEL
from jobs.errors import UserError
from jobs.progress import Progress

# The whole needs no new fit: its answers are the model's own.
PARTS = (1 / 8, 1 / 4, 1 / 2)


def why_no_curve(model: Model) -> str:
    if model.borrowed_from or not KINDS[model.kind].learns or not model.scores:
        return "A learning curve needs a model that was trained and scored on this project's labels."
    if KINDS[model.kind].is_slow:
        return f"A {model.kind} model is too slow to train again and again. The curve of a quick one is a fair guide."
    return ""


def draw_curve(progress: Progress, *, model_id: int) -> dict[str, Any]:
    if not (model := Model.objects.visible().filter(pk=model_id).first()):
        raise UserError("This model has been deleted.")
    frozen = arrays_of(model)
    if reason := why_no_curve(model):
        raise UserError(reason)
    estimator = load_estimator(model)
    pairs = model.held_out.order_by("item__tweet_id", "item__target_id").values_list(
        "item__tweet", "item__target", "item"
    )
    table = np.array(pairs, np.int64).reshape(-1, 3)
    if len(table) != len(frozen.item_ids):
        raise UserError("Labelled tweets were erased meanwhile. Draw the curve again.")
    features = features_of(model, estimator, table[:, :2], progress)[table[:, 2].argsort()]

    can_train = (frozen.folds != HeldOut.TEST) & (frozen.training != NO_LABEL)
    groups, group = np.unique(frozen.groups, return_inverse=True)
    rank = np.random.default_rng(model.seed).permutation(len(groups))[group] / len(groups)
    answers = []
    for done, part in enumerate(PARTS):
        progress.report("Training on parts of the labels", done, len(PARTS))
        answers.append(_held_out_answers(estimator, features, frozen, can_train & (rank < part)))
    answers.append(frozen.probabilities.argmax(axis=1))

    points = [
        {"labels": int((can_train & (rank < part)).sum())} | {name: scores[name] for name in ("accuracy", "macro_f1")}
        for part, scores in zip((*PARTS, 1), map(frozen.scores, answers), strict=True)
    ]
    rows = frozen.scored
    doubling = compare(
        frozen.scoring[rows], answers[-2][rows], answers[-1][rows], frozen.groups[rows], frozen.weights[rows]
    )
    LearningCurve.objects.update_or_create(model=model, defaults={"points": points, "last_doubling": doubling})
    return {"points": points}


def _held_out_answers(estimator: Any, features: Any, frozen: LabelledArrays, allowed: np.ndarray) -> np.ndarray:
    from sklearn.base import clone

    answers = np.full(len(allowed), NO_LABEL)
    for fold in np.unique(frozen.folds[frozen.scored]):
        asked, seen = frozen.scored & (frozen.folds == fold), allowed & (frozen.folds != fold)
        counts = np.bincount(frozen.training[seen], minlength=len(SENTIMENTS))
        if np.count_nonzero(counts) < 2:  # Nothing to tell apart.
            answers[asked] = counts.argmax()
        else:
            fitted = clone(estimator).fit(features[seen], frozen.training[seen], groups=frozen.groups[seen])
            answers[asked] = fitted.predict_proba(features[asked]).argmax(axis=1)
    return answers


def verdict(curve: LearningCurve) -> str:
    gain = curve.last_doubling["macro_f1"]
    half, whole = (point["labels"] for point in curve.points[-2:])
    change = f"Going from {half:,} labels to {whole:,} moved macro-F1 by {gain['value'] * 100:+.1f} points"
    if gain["low"] is None:
        return f"Probably not. {change}."
    change += f" (95% interval {gain['low'] * 100:+.1f} to {gain['high'] * 100:+.1f})"
    if gain["low"] > 0:
        return f"Yes. {change}, and doubling them again usually brings somewhat less."
    if gain["high"] < 0.02:
        return f"Probably not. {change}, so more of the same labels will add little."
    return f"Too early to tell. {change}, and more labels would narrow that too."
