"""Accuracy, macro-F1 and per-class figures, with weights, and intervals that resample groups."""

from collections.abc import Callable, Sequence
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from annotate.labels import SENTIMENTS
from annotate.statistics.bootstrap import SEED, TAILS, Bootstrap

CLASSES = len(SENTIMENTS)
Statistic = Callable[[np.ndarray], Any]
# What shows in fewer groups than this is thinly seen, and resampling alone makes too little of its doubt.
FEWEST_GROUPS = 5
# Jeffreys's prior for a class's F1, in groups: half a hit, and half an error spread over its four kinds.
PRIOR = np.where(np.eye(CLASSES), 1 / 2, 1 / 8)


class Estimate(TypedDict):
    """A value with its 95% interval. The interval is None where no draw differs, and the value where it is 0/0."""

    value: float | None
    low: float | None
    high: float | None


class ClassScores(TypedDict):
    precision: Estimate
    recall: Estimate
    f1: Estimate
    items: int


class Scores(TypedDict):
    items: int
    groups: int
    accuracy: Estimate
    macro_f1: Estimate
    majority: Estimate  # The accuracy of always answering `majority_label`.
    majority_label: str
    classes: dict[str, ClassScores]
    confusion: list[list[int]]  # [truth][predicted]
    weighted_confusion: list[list[float]]  # Shares that sum to 1.


def confusion(truth: ArrayLike, predicted: ArrayLike, weights: ArrayLike | None = None) -> np.ndarray:
    each = None if weights is None else np.asarray(weights, float)
    return np.bincount(cells(truth, predicted), each, CLASSES**2).reshape(CLASSES, CLASSES)


def cells(truth: ArrayLike, predicted: ArrayLike) -> np.ndarray:
    return np.asarray(truth, np.int64) * CLASSES + np.asarray(predicted, np.int64)


# Each of these takes a confusion matrix, or a stack of them on the last two axes.


def accuracy(matrix: np.ndarray) -> Any:
    return _ratio(_hits(matrix).sum(axis=-1), matrix.sum(axis=(-2, -1)))


def precision(matrix: np.ndarray) -> np.ndarray:
    return _ratio(_hits(matrix), matrix.sum(axis=-2))


def recall(matrix: np.ndarray) -> np.ndarray:
    return _ratio(_hits(matrix), matrix.sum(axis=-1))


def f1(matrix: np.ndarray) -> np.ndarray:
    return _ratio(2 * _hits(matrix), _appearances(matrix))


def macro_f1(matrix: np.ndarray) -> Any:
    """Over the classes that are true or predicted at least once, as scikit-learn has it."""
    each = f1(matrix)
    return _ratio(np.nansum(each, axis=-1), np.isfinite(each).sum(axis=-1))


def _hits(matrix: np.ndarray) -> np.ndarray:
    return np.diagonal(matrix, axis1=-2, axis2=-1)


def _appearances(matrix: np.ndarray) -> np.ndarray:
    return matrix.sum(axis=-1) + matrix.sum(axis=-2)


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    # Weights are at least 1 or so, and anything this small is what rounding left of a subtraction.
    return part / np.where(whole > 1e-9, whole, np.nan)


class ResampledMatrices:
    """The confusion matrices of one or more sets of predictions, under the same draws of groups."""

    def __init__(
        self, truth: ArrayLike, predictions: Sequence[ArrayLike], groups: ArrayLike, weights: ArrayLike | None
    ) -> None:
        group = np.unique(groups, return_inverse=True)[1]
        levels, level = np.unique(np.ones(len(group)) if weights is None else weights, return_inverse=True)
        patterns = np.column_stack([level, *(cells(truth, predicted) for predicted in predictions)])

        def terms(rows: np.ndarray) -> np.ndarray:
            return np.eye(CLASSES**2)[rows[:, 1:]].reshape(len(rows), -1) * levels[rows[:, :1]]

        self.bootstrap = Bootstrap(patterns, group, terms)
        self._groups_in_cells = matrices(self.bootstrap.copies @ (self.bootstrap.kinds > 0))

    def estimate(self, statistic: Callable[..., Any]) -> Estimate:
        """`statistic` takes one matrix for each set of predictions."""
        figure = self.bootstrap.figure(lambda sums: statistic(*matrices(sums)), "")
        return {"value": figure.value, "low": figure.low, "high": figure.high}

    def thin_prior(self) -> np.ndarray:
        """For each set of predictions, PRIOR in the cells of those classes whose hits or errors are thinly seen."""
        hits, appearances = _hits(self._groups_in_cells), _appearances(self._groups_in_cells)
        shows, is_thin = appearances > 0, np.minimum(hits, appearances - 2 * hits) < FEWEST_GROUPS
        return PRIOR * (shows[..., None] & shows[..., None, :] & (is_thin[..., None] | is_thin[..., None, :]))

    def stretched(self, statistic: Callable[..., Any], prior: np.ndarray) -> Estimate:
        """The estimate, with an interval that also holds the draws once about `prior` groups are added to each matrix.

        No draw has a hit or an error that the sample lacks, so a class with 0 of 3 right would look sure to score 0.
        """
        found, bootstrap = self.estimate(statistic), self.bootstrap
        if found["low"] is None or found["high"] is None or not prior.any():
            return found
        drawn, group_weight = matrices(bootstrap.draws), matrices(bootstrap.total)[0].sum() / bootstrap.copies.sum()
        added = group_weight * np.random.default_rng(SEED).gamma(prior[:, None], size=drawn.shape)
        low, high = np.quantile(statistic(*(drawn + added)), TAILS).tolist()
        return {"value": found["value"], "low": min(low, found["low"]), "high": max(high, found["high"])}


def matrices(sums: np.ndarray) -> np.ndarray:
    return np.moveaxis(sums.reshape(*sums.shape[:-1], -1, CLASSES, CLASSES), -3, 0)


def score(truth: ArrayLike, predicted: ArrayLike, groups: ArrayLike, weights: ArrayLike | None = None) -> Scores:
    """Labels are positions in SENTIMENTS, and there must be at least one."""
    counts, weighted = confusion(truth, predicted), confusion(truth, predicted, weights)
    resampled = ResampledMatrices(truth, [predicted], groups, weights)
    commonest = int(weighted.sum(axis=1).argmax())

    def of_class(statistic: Statistic, code: int) -> Estimate:
        return resampled.estimate(lambda matrix: statistic(matrix)[..., code])

    return {
        "items": int(counts.sum()),
        "groups": len(np.unique(groups)),
        "accuracy": resampled.estimate(accuracy),
        "macro_f1": resampled.stretched(macro_f1, resampled.thin_prior()),
        "majority": of_class(true_shares, commonest),
        "majority_label": SENTIMENTS[commonest],
        "classes": {
            label: {
                "precision": of_class(precision, code),
                "recall": of_class(recall, code),
                "f1": of_class(f1, code),
                "items": int(counts[code].sum()),
            }
            for code, label in enumerate(SENTIMENTS)
        },
        "confusion": counts.tolist(),
        "weighted_confusion": (weighted / weighted.sum()).tolist(),
    }


def true_shares(matrix: np.ndarray) -> np.ndarray:
    return _ratio(matrix.sum(axis=-1), matrix.sum(axis=(-2, -1))[..., None])
