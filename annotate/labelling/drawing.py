"""The arithmetic of drawing a batch."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

# Of the copies of an item, the one of lowest `rank` stands for all.
CANDIDATE = np.dtype([(name, np.int64) for name in ("item", "group", "target", "rank", "stratum", "copies")])
Candidates = NDArray[np.void]


def distinct(rows: Iterable[tuple[int, ...]]) -> Candidates:
    """One candidate for each group and target, from the item, group, target, rank and stratum of every copy."""
    every = np.fromiter(((*row, 1) for row in rows), CANDIDATE)
    every = every[np.lexsort([every[field] for field in ("item", "rank", "target", "group")])]
    is_first = np.ones(len(every), dtype=bool)
    is_first[1:] = (every["group"][1:] != every["group"][:-1]) | (every["target"][1:] != every["target"][:-1])
    candidates: Candidates = every[is_first]
    candidates["copies"] = np.diff(np.flatnonzero(is_first), append=len(every))
    return candidates


def allocate(sizes: list[int], total: int, *, in_proportion: bool) -> list[int]:
    """How many to draw from each stratum: at least one, and no more than it has."""
    if total >= sum(sizes):
        return sizes
    if in_proportion:
        spare = np.cumsum(np.array(sizes) - 1)
        return list(map(int, 1 + np.diff(np.rint(spare * (total - len(sizes)) / spare[-1]), prepend=0)))
    counts = [0] * len(sizes)
    for done, stratum in enumerate(np.argsort(sizes, kind="stable")):
        counts[stratum] = min(sizes[stratum], total // (len(sizes) - done))
        total -= counts[stratum]
    return counts


def shuffled(candidates: Candidates, seed: int | list[int]) -> Candidates:
    """Tweets in random order, each with its targets in a row."""
    groups, group_of = np.unique(candidates["group"], return_inverse=True)
    return candidates[np.argsort(np.random.default_rng(seed).permutation(len(groups))[group_of], kind="stable")]


def draw(candidates: Candidates, counts: dict[int, int], seed: int) -> Candidates:
    """So many from each stratum, in random order. A tweet's targets tend to be drawn together, to be read once."""
    in_order = shuffled(candidates, [seed, 0])
    in_order = in_order[np.argsort(in_order["stratum"], kind="stable")]
    strata, starts = np.unique(in_order["stratum"], return_index=True)
    random = np.random.default_rng([seed, 1])
    drawn = []
    for stratum, members in zip(strata.tolist(), np.split(in_order, starts[1:]), strict=True):
        # From the top, the later targets of a tweet would be cut off more often than the rest. From a random place in
        # a circle, all have the same chance.
        has_siblings = len(np.unique(members["group"])) < len(members)
        start = random.integers(len(members)) if has_siblings else 0
        drawn.append(np.roll(members, -start)[: counts[stratum]])
    return shuffled(np.concatenate(drawn), [seed, 2])
