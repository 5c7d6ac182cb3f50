"""What each kernel counts, listed outright, so that a linear SVM can stand in for the kernel SVM.

A fragment's value is the square root of what it adds to the kernel. Growing a fragment only lowers its value, so
stopping at a floor lists exactly the fragments above it: the rest are large, and two trees seldom share one.
"""

import numpy as np
from numba import njit

from classify.kernels.forest import Forest

MOST_PER_INSTANCE = 20_000
# Each instance's hashes and values, and the bounds between instances.
Listed = tuple[np.ndarray, np.ndarray, np.ndarray]


@njit(cache=True, inline="always")
def _mixed(first: np.uint64, second: np.uint64) -> np.uint64:
    """An order-dependent hash, with the constants of SplitMix64."""
    bits = np.uint64(first) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(second) + np.uint64(1)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@njit(cache=True, nogil=True)
def tree_fragments(forest: Forest, partial: bool, decay: float, depth_decay: float, floor: float) -> Listed:
    labels, productions, child_bounds, children, bounds = forest
    hashes, values = np.empty(2 * MOST_PER_INSTANCE, np.uint64), np.empty(2 * MOST_PER_INSTANCE, np.float32)
    # The fragments rooted at a node lie from its start to the next node's.
    starts = np.zeros(len(labels) + 1, np.int64)
    # While a node's fragments grow: the value of each if it took the next child, after the children that it skipped.
    growing = np.empty(MOST_PER_INSTANCE + 1)
    end = 0
    for instance in range(len(bounds) - 1):
        limit = end + MOST_PER_INSTANCE
        if limit > len(hashes):
            hashes, values = np.concatenate((hashes, hashes)), np.concatenate((values, values))
        for node in range(bounds[instance], bounds[instance + 1]):
            start = end
            if end < limit and (partial or productions[node] >= 0):
                hashes[end] = _mixed(np.uint64(0), np.uint64(labels[node] if partial else productions[node]))
                growing[0] = np.sqrt(depth_decay if partial else decay)
                values[end] = growing[0] * decay if partial else growing[0]
                end += 1
            for place in range(child_bounds[node + 1] - child_bounds[node]):
                child = children[child_bounds[node] + place]
                for grown in range(start, end):
                    # A subset tree keeps all its children, so a child's place is part of the fragment.
                    stem = hashes[grown] if partial else _mixed(hashes[grown], np.uint64(place))
                    for below in range(starts[child], starts[child + 1]):
                        value = growing[grown - start] * values[below]
                        if value >= floor and end < limit:
                            hashes[end], values[end], growing[end - start] = _mixed(stem, hashes[below]), value, value
                            end += 1
                    if partial and grown > start:
                        growing[grown - start] *= decay
            starts[node + 1] = end
    return hashes[:end], values[:end], starts[bounds]


@njit(cache=True, nogil=True)
def pairs_of_features(columns: np.ndarray, weights: np.ndarray, bounds: np.ndarray) -> Listed:
    """The terms of (x . y) squared, for rows whose columns are sorted."""
    lengths = np.diff(bounds).astype(np.int64)
    ends = np.concatenate((np.zeros(1, np.int64), np.cumsum(lengths * (lengths + 1) // 2)))
    hashes, values = np.empty(ends[-1], np.uint64), np.empty(ends[-1], np.float32)
    end = 0
    for row in range(len(lengths)):
        for i in range(bounds[row], bounds[row + 1]):
            for j in range(i, bounds[row + 1]):
                hashes[end] = _mixed(np.uint64(columns[i]), np.uint64(columns[j]))
                values[end] = weights[i] * weights[j] * (1.0 if i == j else np.sqrt(2.0))
                end += 1
    return hashes, values, ends
