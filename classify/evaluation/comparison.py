"""Two sets of predictions on the same items: what was fixed, what broke, and whether chance explains it."""

from typing import TypedDict

import numpy as np
from numpy.typing import ArrayLike

from classify.evaluation.scores import (
    CLASSES,
    FEWEST_GROUPS,
    Estimate,
    ResampledMatrices,
    Statistic,
    accuracy,
    macro_f1,
    matrices,
)

SWAPS = 2000
SEED = 0


class Difference(Estimate):
    p: float


class Comparison(TypedDict):
    items: int
    fixed: int
    broke: int
    accuracy: Difference
    macro_f1: Difference


def compare(
    truth: ArrayLike, before: ArrayLike, after: ArrayLike, groups: ArrayLike, weights: ArrayLike | None = None
) -> Comparison:
    """Differences are after minus before. `p` is two-sided, from swapping the two answers in randomly chosen groups."""
    was_right, is_right = np.equal(before, truth), np.equal(after, truth)
    resampled = ResampledMatrices(truth, [before, after], groups, weights)
    first, second = matrices(resampled.bootstrap.total)
    moved = _swapped(resampled)
    barely_differ = np.full(CLASSES, _is_change_thin(resampled))

    def difference(statistic: Statistic, is_thin: np.ndarray) -> Difference:
        observed = abs(statistic(second) - statistic(first))
        as_large = abs(statistic(second - moved) - statistic(first + moved)) >= observed - 1e-12
        estimate = resampled.stretched(lambda old, new: statistic(new) - statistic(old), is_thin)
        return {**estimate, "p": float((as_large.sum() + 1) / (SWAPS + 1))}

    return {
        "items": len(is_right),
        "fixed": int((is_right & ~was_right).sum()),
        "broke": int((was_right & ~is_right).sum()),
        "accuracy": difference(accuracy, barely_differ),
        "macro_f1": difference(macro_f1, barely_differ | resampled.thin_classes()),
    }


def _is_change_thin(resampled: ResampledMatrices) -> bool:
    """Whether few groups were fixed, or few broken."""
    first, second = accuracy(matrices(resampled.bootstrap.kinds))
    copies = resampled.bootstrap.copies
    return bool(min(copies @ (second > first), copies @ (second < first)) < FEWEST_GROUPS)


def _swapped(resampled: ResampledMatrices) -> np.ndarray:
    """For each draw, what passes from the second confusion matrix to the first."""
    first, second = matrices(resampled.bootstrap.kinds)
    changes = second - first
    differs = changes.any(axis=(1, 2))
    times = np.random.default_rng(SEED).binomial(resampled.bootstrap.copies[differs], 0.5, (SWAPS, differs.sum()))
    return np.tensordot(times, changes[differs], axes=1)
