"""Normalised kernels over a fixed list of instances, each both exact and as explicit features."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from classify.jiang.feature_table import FeatureTable
from classify.kernels.exact import kernel_values
from classify.kernels.forest import Tree, flatten
from classify.kernels.fragments import Listed, pairs_of_features, tree_fragments

DECAY = DEPTH_DECAY = 0.4
# Subset trees of up to three productions; partial trees down to a hundredth of what one node adds.
SUBSET_FLOOR, PARTIAL_FLOOR = 0.2, 0.025
BUCKETS = 2**25 - 1


class TreeKernel:
    """The subset tree kernel, or with `partial` the partial tree kernel. An instance is a set of trees."""

    def __init__(self, instances: Iterable[Sequence[Tree]], partial: bool) -> None:
        self._forest, self._partial = flatten(instances), partial
        every = np.arange(len(self._forest.instance_bounds) - 1)
        own = kernel_values(self._forest, every, every, partial, DECAY, DEPTH_DECAY)
        self.diagonal = (own > 0).astype(float)
        self._scale = _inverse_root(own)

    def gram(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        firsts, seconds = np.repeat(rows, len(columns)), np.tile(columns, len(rows))
        values = kernel_values(self._forest, firsts, seconds, self._partial, DECAY, DEPTH_DECAY)
        return values.reshape(len(rows), len(columns)) * np.outer(self._scale[rows], self._scale[columns])

    @cached_property
    def features(self) -> csr_array:
        floor = PARTIAL_FLOOR if self._partial else SUBSET_FLOOR
        return _shared(_hashed(tree_fragments(self._forest, self._partial, DECAY, DEPTH_DECAY, floor)), self._scale)


class VectorKernel:
    """x . y, or with `squared` the second-degree polynomial (1 + x . y) squared."""

    def __init__(self, instances: Iterable[Mapping[str, float]], squared: bool) -> None:
        self._degree = 2 if squared else 1
        self._vectors = FeatureTable.of({**row, "": 1.0} if squared else row for row in instances).matrix
        self._vectors.sort_indices()
        own = self._vectors.power(2).sum(axis=1) ** self._degree
        self.diagonal = (own > 0).astype(float)
        self._scale = _inverse_root(own)

    def gram(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        products = (self._vectors[rows] @ self._vectors[columns].T).toarray()
        return products**self._degree * np.outer(self._scale[rows], self._scale[columns])

    @cached_property
    def features(self) -> csr_array:
        terms = self._vectors
        if self._degree == 2:
            terms = _hashed(pairs_of_features(terms.indices, terms.data, terms.indptr))
        return _shared(terms, self._scale)


Kernel = TreeKernel | VectorKernel


def summed_features(kernels: Sequence[Kernel]) -> csr_array:
    """Features whose products give the sum of the kernels.

    What was left out of an instance adds only to its kernel with itself, so one column of its own puts that back.
    """
    blocks = [kernel.features for kernel in kernels]
    listed = sum(csr_array((block.data**2, block.indices, block.indptr), block.shape).sum(axis=1) for block in blocks)
    left_out = np.sqrt(np.maximum(sum(kernel.diagonal for kernel in kernels) - listed, 0))
    return hstack([*blocks, diags_array(left_out, format="csr", dtype=np.float32)], format="csr")


def _inverse_root(own: np.ndarray) -> np.ndarray:
    return np.divide(1, np.sqrt(own), out=np.zeros(len(own)), where=own > 0)


def _hashed(listed: Listed) -> csr_array:
    hashes, values, bounds = listed
    columns = (hashes % np.uint64(BUCKETS)).astype(np.int32)
    matrix = csr_array((values, columns, bounds.astype(np.int32)), shape=(len(bounds) - 1, BUCKETS))
    matrix.sum_duplicates()
    return matrix


def _shared(matrix: csr_array, scale: np.ndarray) -> csr_array:
    """Scale the rows, and drop the columns that only one of them has, which add nothing to any product of two."""
    is_shared = np.bincount(matrix.indices, minlength=matrix.shape[1]) > 1
    kept = is_shared[matrix.indices]
    bounds = np.concatenate([[0], np.cumsum(kept)])[matrix.indptr].astype(np.int32)
    columns = np.cumsum(is_shared, dtype=np.int32)[matrix.indices[kept]] - 1
    values = matrix.data[kept] * np.repeat(scale.astype(np.float32), np.diff(bounds))
    return csr_array((values, columns, bounds), shape=(matrix.shape[0], is_shared.sum()))
