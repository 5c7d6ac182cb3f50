"""Each word's vector, beside the sum of its two neighbours' and the mean of its text's."""

import numpy as np
from scipy.sparse import csr_array, diags_array

NEIGHBOUR_WEIGHT = 0.4


class Context:
    """Stands for a matrix three times as wide as `vectors`, which is never held whole."""

    def __init__(self, vectors: np.ndarray, texts: np.ndarray) -> None:
        self._vectors, self._texts, self.width = vectors, texts, 3 * vectors.shape[1]
        count = len(texts)
        is_joined = (texts[1:] == texts[:-1]) * np.float32(NEIGHBOUR_WEIGHT)
        following = diags_array(is_joined, offsets=1, shape=(count, count), format="csr")
        self._neighbours = following + following.T
        shares = (1 / np.bincount(texts)[texts]).astype(np.float32)
        self._means = csr_array((shares, (texts, np.arange(count)))) @ vectors

    def rows(self, rows: np.ndarray) -> np.ndarray:
        return np.hstack([self._vectors[rows], self._neighbours[rows] @ self._vectors, self._means[self._texts[rows]]])

    def times(self, weights: np.ndarray) -> np.ndarray:
        own, beside, around = np.split(weights, 3)
        return self._vectors @ own + self._neighbours @ (self._vectors @ beside) + (self._means @ around)[self._texts]

    def transposed_times(self, values: np.ndarray) -> np.ndarray:
        by_text = np.bincount(self._texts, values).astype(np.float32)
        return np.concatenate(
            [values @ self._vectors, (self._neighbours @ values) @ self._vectors, by_text @ self._means]
        )
