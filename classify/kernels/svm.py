"""Section 4.1: the SVM over a sum of kernels, exactly or in time linear in the corpus."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from sklearn.svm import SVC, LinearSVC

from classify.kernels.kernels import Kernel

# The paper's j: missing a subjective word costs this many times a false alarm.
COST_FACTOR = 4
BLOCK = 250


def predict_fast(features: csr_array, yes: np.ndarray, train: np.ndarray, test: np.ndarray, cost: float) -> np.ndarray:
    svm = LinearSVC(
        C=cost, loss="hinge", dual=True, class_weight={True: COST_FACTOR}, tol=0.1, max_iter=10_000, random_state=0
    )
    return svm.fit(features[train], yes[train]).predict(features[test])


def predict_exact(gram: np.ndarray, yes: np.ndarray, train: np.ndarray, test: np.ndarray, cost: float) -> np.ndarray:
    svm = SVC(C=cost, kernel="precomputed", class_weight={True: COST_FACTOR})
    return svm.fit(gram[np.ix_(train, train)], yes[train]).predict(gram[np.ix_(test, train)])


def summed_gram(kernels: Sequence[Kernel]) -> np.ndarray:
    """Quadratic in time and memory. Half of it is computed and the rest mirrored."""
    every = np.arange(len(kernels[0].diagonal))
    gram = np.empty((len(every), len(every)), np.float32)
    for start in range(0, len(every), BLOCK):
        rows, columns = slice(start, start + BLOCK), slice(0, start + BLOCK)
        gram[rows, columns] = sum(kernel.gram(every[rows], every[columns]) for kernel in kernels)
        gram[columns, rows] = gram[rows, columns].T
    return gram
