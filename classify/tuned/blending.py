"""Join the network's scores with the paper model's, and calibrate the result."""

from typing import NamedTuple, Self

import numpy as np
from scipy.special import log_softmax

from classify.networks.scaling import fit_scaling

# The paper model's share, where held-out labels are too few to say, and how far from it the best one usually lies.
USUAL_SHARE, SPREAD = 0.3, 0.2


class Blend(NamedTuple):
    network: float
    paper: float
    shifts: list[float]

    @classmethod
    def fit(cls, of_network: np.ndarray, of_paper: np.ndarray, y: np.ndarray) -> Self:
        """Both are logarithms of probabilities, give or take a constant, for items that neither model has seen."""
        network_slope, _ = fit_scaling(of_network, y)

        def with_share(share: float) -> tuple[float, Self]:
            weight = (1 - share) * network_slope
            scores = weight * of_network + share * of_paper
            slope, shifts = fit_scaling(scores, y)
            loss = log_loss(slope * scores + shifts, y) * len(y) + ((share - USUAL_SHARE) / SPREAD) ** 2 / 2
            return loss, cls(slope * weight, slope * share, shifts.tolist())

        return min(map(with_share, np.linspace(0, 1, 21).tolist()))[1]

    def scores(self, of_network: np.ndarray, of_paper: np.ndarray) -> np.ndarray:
        return self.network * of_network + self.paper * of_paper + self.shifts


def log_loss(scores: np.ndarray, y: np.ndarray) -> float:
    return float(-log_softmax(scores, axis=1)[np.arange(len(y)), y].mean())
