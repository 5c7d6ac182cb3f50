"""Section 4.1: the subset tree kernel (Collins and Duffy, 2002) and the partial tree kernel (Moschitti, 2006)."""

import numpy as np
from numba import njit

from classify.kernels.forest import Forest


@njit(cache=True, nogil=True)
def kernel_values(
    forest: Forest, firsts: np.ndarray, seconds: np.ndarray, partial: bool, decay: float, depth_decay: float
) -> np.ndarray:
    """The unnormalised kernel of each pair of instances. Over sets of trees it is the sum over all pairs of trees."""
    labels, productions, child_bounds, children, bounds = forest
    keys = labels if partial else productions
    most_nodes, most_children = np.diff(bounds).max(), np.diff(child_bounds).max() if len(labels) else 0
    # Cells are never cleared: one is read only where the two keys are equal, and then this pair has written it.
    shared = np.zeros((most_nodes, most_nodes))
    carried = np.zeros((most_children + 1, most_children + 1))
    values = np.zeros(len(firsts))
    for pair in range(len(firsts)):
        a_start, b_start = bounds[firsts[pair]], bounds[seconds[pair]]
        for a in range(a_start, bounds[firsts[pair] + 1]):
            if keys[a] < 0:
                continue
            a_first, a_count = child_bounds[a], child_bounds[a + 1] - child_bounds[a]
            for b in range(b_start, bounds[seconds[pair] + 1]):
                if keys[a] != keys[b]:
                    continue
                b_first, b_count = child_bounds[b], child_bounds[b + 1] - child_bounds[b]
                if partial:
                    # carried[i, j] sums the subsequences that end by children i and j, decayed by what they skip.
                    value = decay * decay
                    for i in range(a_count):
                        for j in range(b_count):
                            x, y = children[a_first + i], children[b_first + j]
                            ending = shared[x - a_start, y - b_start] * (1 + carried[i, j]) if keys[x] == keys[y] else 0
                            skipping = carried[i, j + 1] + carried[i + 1, j] - decay * carried[i, j]
                            carried[i + 1, j + 1] = ending + decay * skipping
                            value += ending
                    value *= depth_decay
                else:
                    value = decay
                    for i in range(a_count):
                        x, y = children[a_first + i], children[b_first + i]
                        if keys[x] == keys[y] >= 0:
                            value *= 1 + shared[x - a_start, y - b_start]
                shared[a - a_start, b - b_start] = value
                values[pair] += value
    return values
