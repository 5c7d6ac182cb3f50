"""Two sets of predictions on the same items: what was fixed, what broke, and whether chance explains it."""

from typing import TypedDict

import numpy as np
from numpy.typing import ArrayLike

from classify.evaluation.scores import (
    CLASSES,
    FEWEST_GROUPS,
    PRIOR,
    Estimate,
    ResampledMatrices,
    Statistic,
    accuracy,
    macro_f1,
    matrices,
    true_shares,
)

SWAPS = 2000
SEED = 0
LEVEL = 0.05


class Difference(Estimate):
    p: float


class Comparison(TypedDict):
    items: int
    fixed: int
    broke: int
    accuracy: Difference
    macro_f1: Difference


def is_clear(p: float) -> bool:
    return p < LEVEL


def compare(
    truth: ArrayLike, before: ArrayLike, after: ArrayLike, groups: ArrayLike, weights: ArrayLike | None = None
) -> Comparison:
    """Differences are after minus before. `p` is two-sided, from swapping the two answers in randomly chosen groups."""
    was_right, is_right = np.equal(before, truth), np.equal(after, truth)
    resampled = ResampledMatrices(truth, [before, after], groups, weights)
    first, second = matrices(resampled.bootstrap.total)
    moved = _swapped(resampled)
    few_changes = _prior_for_few_changes(resampled)
    # The two are taken to differ on a rare class as often as they do overall, and otherwise to share their luck.
    rare_classes = resampled.thin_prior() * np.not_equal(before, after).mean()

    def difference(statistic: Statistic, prior: np.ndarray) -> Difference:
        observed = abs(statistic(second) - statistic(first))
        as_large = abs(statistic(second - moved) - statistic(first + moved)) >= observed - 1e-12
        found = resampled.stretched(lambda old, new: statistic(new) - statistic(old), prior)
        p = float((as_large.sum() + 1) / (SWAPS + 1))
        # The test is exact where resampling is not, so the interval never claims what the test cannot.
        if not is_clear(p) and found["low"] is not None and found["high"] is not None:
            found["low"], found["high"] = min(found["low"], 0.0), max(found["high"], 0.0)
        return {**found, "p": p}

    return {
        "items": len(is_right),
        "fixed": int((is_right & ~was_right).sum()),
        "broke": int((was_right & ~is_right).sum()),
        "accuracy": difference(accuracy, few_changes),
        "macro_f1": difference(macro_f1, few_changes + rare_classes),
    }


def _prior_for_few_changes(resampled: ResampledMatrices) -> np.ndarray:
    """PRIOR, dealt out by the classes' shares, where few groups were fixed or few broken."""
    bootstrap = resampled.bootstrap
    first, second = accuracy(matrices(bootstrap.kinds))
    is_thin = min(bootstrap.copies @ (second > first), bootstrap.copies @ (second < first)) < FEWEST_GROUPS
    shares = true_shares(matrices(bootstrap.total))
    return is_thin * CLASSES * PRIOR * np.minimum(shares[..., None], shares[..., None, :])


def _swapped(resampled: ResampledMatrices) -> np.ndarray:
    """For each draw, what passes from the second confusion matrix to the first."""
    first, second = matrices(resampled.bootstrap.kinds)
    changes = second - first
    differs = changes.any(axis=(1, 2))
    times = np.random.default_rng(SEED).binomial(resampled.bootstrap.copies[differs], 0.5, (SWAPS, differs.sum()))
    return np.tensordot(times, changes[differs], axes=1)
