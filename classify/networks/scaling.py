"""Turn scores into calibrated probabilities: one slope for all classes, and a shift for each."""

import numpy as np
from scipy.special import log_softmax

# A slope below zero would let a few labels turn the model upside down.
FLATTEST = 0.02


def fit_scaling(scores: np.ndarray, y: np.ndarray, usual_slope: float = 1.0) -> tuple[float, np.ndarray]:
    """The scores must be held out. Few labels move the result little from the usual slope and no shift."""
    from scipy.optimize import minimize

    scaled, truth = scores.astype(float) * usual_slope, np.eye(scores.shape[1])[y]
    prior = np.array([1.0, *np.zeros(scores.shape[1])])

    def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(line[0] * scaled + line[1:], axis=1)
        errors = np.exp(logs) - truth
        gradient = np.array([(errors * scaled).sum(), *errors.sum(axis=0)])
        return ((line - prior) ** 2).sum() - (logs * truth).sum(), gradient + 2 * (line - prior)

    line = minimize(loss, prior, jac=True, bounds=[(FLATTEST, None), *[(None, None)] * scores.shape[1]]).x
    return float(line[0] * usual_slope), line[1:]
