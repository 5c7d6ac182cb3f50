"""Weigh models' log-probabilities into one calibrated score: a weight for each model, and a shift for each class."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

# How hard weights and shifts are held to their usual values, so that a few labels move them little.
FIRMNESS = 4.0


class Blend(NamedTuple):
    weights: list[float]
    shifts: list[float]

    @classmethod
    def fit(cls, members: Sequence[np.ndarray], y: np.ndarray, usual_weights: Sequence[float]) -> Blend:
        """Each member is one model's scores, for items that it has not seen."""
        count, classes = len(members), members[0].shape[1]
        usual = np.array([*usual_weights, *np.zeros(classes)])

        def blend(values: np.ndarray) -> Blend:
            return cls(values[:count].tolist(), values[count:].tolist())

        def loss(values: np.ndarray) -> float:
            return blend(values).loss(members, y) + FIRMNESS * float(((values - usual) ** 2).sum())

        return blend(minimize(loss, usual, bounds=[(0, None)] * count + [(None, None)] * classes).x)

    def scores(self, members: Sequence[np.ndarray]) -> np.ndarray:
        return np.tensordot(self.weights, members, 1) + self.shifts

    def loss(self, members: Sequence[np.ndarray], y: np.ndarray) -> float:
        return float(-log_softmax(self.scores(members), axis=1)[np.arange(len(y)), y].sum())
