"""Ridge regression of the labels on dense and sparse features together, with held-out scores for calibration."""

import numpy as np
from scipy.sparse import csr_array

from classify.evaluation.folds import grouped_folds

INNER_FOLDS = 4
TOLERANCE, MOST_STEPS = 0.02, 200


def fit_ridge(
    dense: np.ndarray, sparse: csr_array, y: np.ndarray, groups: np.ndarray, classes: int, seed: int
) -> tuple[np.ndarray, ...]:
    """Each class's dense weights, sparse weights and bias, and each row's scores from a fit without its group.

    The penalty is 1, so scale the features to suit. All fits are solved at once in the dual, by conjugate gradients:
    a step is then one pass over the features, however many folds and classes there are.
    """
    folds = grouped_folds(groups, y, INNER_FOLDS, seed)
    # Axes: row, fit, class. The last fit sees every row.
    seen = (folds[:, None, None] != np.arange(INNER_FOLDS + 1)[:, None]).astype(np.float32)
    truth = np.eye(classes, dtype=np.float32)[y][:, None]
    shares = truth.mean(axis=0)
    residual = (truth - shares) * seen

    def scores(duals: np.ndarray) -> np.ndarray:
        flat = duals.reshape(len(y), -1)
        return (dense @ (dense.T @ flat) + sparse @ (sparse.T @ flat)).reshape(duals.shape)

    duals, direction, size = np.zeros_like(residual), residual, (residual**2).sum(axis=0)
    enough = size * TOLERANCE**2
    for _ in range(MOST_STEPS):
        if (size <= enough).all():
            break
        image = scores(direction) * seen + direction
        step = size / np.maximum((direction * image).sum(axis=0), 1e-30)
        duals, residual = duals + step * direction, residual - step * image
        size, before = (residual**2).sum(axis=0), size
        direction = residual + size / np.maximum(before, 1e-30) * direction
    held_out = scores(duals)[np.arange(len(y)), folds] + shares
    return dense.T @ duals[:, -1], sparse.T @ duals[:, -1], shares[0], held_out
