"""Whether a model that is 80% sure is right 80% of the time."""

from typing import TypedDict

import numpy as np
from numpy.typing import ArrayLike

# Fewer labels would move a ready-made model's answers by chance.
FEWEST_TO_SCALE = 50


class Bin(TypedDict):
    low: float
    high: float
    confidence: float
    accuracy: float
    items: int


class Calibration(TypedDict):
    error: float  # The expected calibration error: the mean gap between confidence and accuracy.
    bins: list[Bin]


def calibration(
    truth: ArrayLike, probabilities: ArrayLike, weights: ArrayLike | None = None, bins: int = 10
) -> Calibration:
    """Items are binned by the probability of their predicted label. Empty bins are left out."""
    confidence, is_right = np.asarray(probabilities).max(axis=1), np.argmax(probabilities, axis=1) == truth
    weight = np.ones(len(confidence)) if weights is None else np.asarray(weights)
    place = np.minimum((confidence * bins).astype(np.int64), bins - 1)
    mass, sure, right = (np.bincount(place, weight * values, bins) for values in (1, confidence, is_right))
    return {
        "error": float(abs(sure - right).sum() / mass.sum()),
        "bins": [
            {
                "low": at / bins,
                "high": (at + 1) / bins,
                "confidence": float(sure[at] / mass[at]),
                "accuracy": float(right[at] / mass[at]),
                "items": int((place == at).sum()),
            }
            for at in np.flatnonzero(mass).tolist()
        ],
    }
