"""Turn scores into calibrated logits: `scores @ matrix + shifts`. One slope alone would leave a rare class too low."""

import numpy as np
from scipy.special import log_softmax

# How hard the matrix and the shifts are held to their usual values, so that a few labels move them little.
FIRMNESS = 2.0


def fit_scaling(scores: np.ndarray, y: np.ndarray, usual_slope: float = 1.0) -> tuple[np.ndarray, np.ndarray]:
    """The scores must be held out."""
    from scipy.optimize import minimize

    classes = scores.shape[1]
    design = np.column_stack([scores * usual_slope, np.ones(len(scores))])
    truth, usual = np.eye(classes)[y], np.eye(classes + 1, classes)

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        moved = flat.reshape(usual.shape)
        logs = log_softmax(design @ (usual + moved), axis=1)
        gradient = design.T @ (np.exp(logs) - truth) + 2 * FIRMNESS * moved
        return FIRMNESS * (moved**2).sum() - (logs * truth).sum(), gradient.ravel()

    fitted = usual + minimize(loss, np.zeros(usual.size), jac=True, method="L-BFGS-B").x.reshape(usual.shape)
    return fitted[:-1] * usual_slope, fitted[-1]


def evening_out(y: np.ndarray, classes: int, how_far: float) -> np.ndarray:
    """Shifts that favour the rare labels. At 1, all count as equally common. A label that is absent gets no help."""
    shares = np.bincount(y, minlength=classes) / len(y)
    return -how_far * np.log(np.where(shares > 0, shares, 1))
