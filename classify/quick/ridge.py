"""Ridge regression on dense and sparse features together, with held-out scores from the same solve."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

INNER_FOLDS = 4
TOLERANCE, MOST_STEPS = 0.02, 200


class Ridge(NamedTuple):
    on_dense: np.ndarray
    on_sparse: np.ndarray
    held_out: np.ndarray  # each row's scores from the fit without its fold
    left: np.ndarray  # what each fit leaves unexplained, which another ridge can take as `wanted`


def fit_ridge(dense: np.ndarray, sparse: csr_array, wanted: np.ndarray, folds: np.ndarray) -> Ridge:
    """The axes of `wanted` are row, fit and class. There is a fit without each fold, and a last one on every row.

    The penalty is 1, so scale the features to suit. All fits are solved at once in the dual, by conjugate gradients:
    a step is then one pass over the features, however many folds and classes there are.
    """
    seen = (folds[:, None, None] != np.arange(INNER_FOLDS + 1)[:, None]).astype(np.float32)
    residual = wanted * seen

    def scores(duals: np.ndarray) -> np.ndarray:
        flat = duals.reshape(len(folds), -1)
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
    held_out = scores(duals)[np.arange(len(folds)), folds]
    # With a penalty of 1, the duals are the errors.
    return Ridge(dense.T @ duals[:, -1], sparse.T @ duals[:, -1], held_out, duals)
