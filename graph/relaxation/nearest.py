"""Each entry's nearest in time among those with the same key, at a cost linear in the entries."""

from collections.abc import Iterator

import numpy as np

WEEK = 7 * 24 * 3600.0


def nearest_in_time(keys: np.ndarray, times: np.ndarray, count: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yields (entries, neighbours): everyone's nearest, then second nearest, up to `count` and within a week.

    An entry without a time is in reach of any other, and its place in the arrays says which are nearest.
    """
    order = np.lexsort((times, keys)).astype(np.int32)
    # An entry that matches no key stands at the end, where both -1 and len(order) point.
    run = np.append(np.unique(keys, return_inverse=True)[1][order], -1).astype(np.int32)
    time = np.append(times[order], np.nan)

    def gap(here: np.ndarray, there: np.ndarray) -> np.ndarray:
        apart = np.abs(time[here] - time[there])
        apart[np.isnan(apart)] = WEEK
        apart[run[here] != run[there]] = np.inf
        return apart

    here = np.arange(len(order), dtype=np.int32)
    before, after = here - 1, here + 1
    for step in range(count):
        back, ahead = gap(here, before), gap(here, after)
        go_back = back <= ahead if step % 2 else back < ahead  # ties alternate between the two sides
        found = np.minimum(back, ahead) <= WEEK
        here, before, after, go_back = here[found], before[found], after[found], go_back[found]
        yield order[here], order[np.where(go_back, before, after)]
        before, after = before - go_back, after + ~go_back
