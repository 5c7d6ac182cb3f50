"""95% intervals that resample whole groups of items: the bias-corrected and accelerated bootstrap (Efron, 1987).

Every figure in this package is a function of sums over items. Groups with the same answers add the same amounts, so
a draw only needs to know how many groups of each kind it holds. A study of any size has few kinds.
"""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from annotate.statistics.answers import Floats, Integers

DRAWS = 1000
SEED = 0
TAILS = (0.025, 0.975)
CELLS_AT_ONCE = 500_000
# A binomial variate for a kind costs about as much as picking this many groups one by one.
PICKS_PER_BINOMIAL = 10
ROUNDING = 1e-12
NORMAL = NormalDist()


@dataclass(frozen=True)
class Figure:
    """A value with its interval. Without a value, `reason` says why; the interval alone may also be missing."""

    items: int
    value: float | None = None
    low: float | None = None
    high: float | None = None
    reason: str = ""


class Bootstrap:
    """Resampled sums of `terms(patterns)`, where an item's row of `patterns` says all that matters about it."""

    def __init__(self, patterns: Integers, groups: Integers, terms: Callable[[Integers], Floats]) -> None:
        self.items = len(patterns)
        self.kinds, self.copies = _kinds_of_group(patterns, groups, terms)
        self.total = self.copies @ self.kinds
        self.draws = _draw(self.kinds, self.copies)

    def figure(self, statistic: Callable[[Floats], Floats], undefined: str, items: int | None = None) -> Figure:
        """`statistic` maps sums on the last axis to a number, or to NaN for the reason given in `undefined`."""
        items = self.items if items is None else items
        with np.errstate(divide="ignore", invalid="ignore"):
            value = float(statistic(self.total))
            draws = statistic(self.draws)
            without_one = statistic(self.total - self.kinds)
        if not np.isfinite(value):
            return Figure(items, reason=undefined)
        draws = draws[np.isfinite(draws)]
        if not len(draws) or np.ptp(draws) < ROUNDING:
            # A width of nought would claim certainty, which four unanimous items do not give.
            return Figure(items, value)
        low, high = np.quantile(draws, _corrected_tails(value, draws, without_one, self.copies))
        return Figure(items, value, min(float(low), value), max(float(high), value))


def _distinct(keys: np.ndarray) -> tuple[Integers, Integers]:
    """A position of each distinct key, and each key's number among them. Spares the stable sort of `return_index`."""
    distinct, numbers = np.unique(keys, return_inverse=True)
    examples = np.empty(len(distinct), np.int64)
    examples[numbers] = np.arange(len(keys))
    return examples, numbers


def _kinds_of_group(
    patterns: Integers, groups: Integers, terms: Callable[[Integers], Floats]
) -> tuple[Floats, Integers]:
    """The summed terms of each distinct group, and how many groups are like it.

    Rows and groups are told apart by sums of random 64-bit numbers, which sort far faster than rows do. They also fix
    the order of the kinds, so an interval does not depend on the order or the ids of the items.
    """
    random = np.random.default_rng(SEED).bit_generator.random_raw
    example_items, pattern = _distinct(patterns.astype(np.uint64) @ random(patterns.shape[1]))
    distinct_groups, group = np.unique(groups, return_inverse=True)
    signatures = np.zeros(len(distinct_groups), np.uint64)
    np.add.at(signatures, group, random(len(example_items))[pattern])
    example_groups, kind = _distinct(signatures)

    members = np.flatnonzero(example_groups[kind[group]] == group)
    kind_of_member, pattern_of_member = kind[group[members]], pattern[members]
    columns = terms(patterns[example_items]).T
    sums = [np.bincount(kind_of_member, column[pattern_of_member], len(example_groups)) for column in columns]
    return np.column_stack(sums).astype(np.float64), np.bincount(kind)


def _draw(kinds: Floats, copies: Integers) -> Floats:
    """The sums over as many groups as there are, drawn with replacement, `DRAWS` times."""
    groups = int(copies.sum())
    if not groups:
        return kinds
    rng = np.random.default_rng(SEED)
    # Common kinds get a count each; the rare ones share one count, which is then dealt out among them.
    common = copies >= PICKS_PER_BINOMIAL
    rare = np.repeat(kinds[~common], copies[~common], axis=0)
    counts = rng.multinomial(groups, np.append(len(rare), copies[common]) / groups, DRAWS)
    sums = counts[:, 1:] @ kinds[common]
    if len(rare):
        step = max(1, CELLS_AT_ONCE // len(rare))
        for start in range(0, DRAWS, step):
            sizes = counts[start : start + step, 0]
            cells = np.repeat(np.arange(len(sizes)) * len(rare), sizes) + rng.integers(len(rare), size=sizes.sum())
            picked = np.bincount(cells, minlength=len(sizes) * len(rare)).reshape(len(sizes), -1)
            sums[start : start + step] += picked @ rare
    return sums


def _corrected_tails(value: float, draws: Floats, without_one: Floats, copies: Integers) -> list[float]:
    """The quantiles to read off the draws, moved for their bias and for the skew that the jackknife shows."""
    below = (np.sum(draws < value - ROUNDING) + np.sum(draws < value + ROUNDING) + 1) / (2 * len(draws) + 2)
    bias = NORMAL.inv_cdf(float(below))
    defined = np.isfinite(without_one)
    without_one, copies = without_one[defined], copies[defined]
    acceleration = 0.0
    if len(without_one) and np.ptp(without_one) > ROUNDING:
        influence = np.average(without_one, weights=copies) - without_one
        acceleration = float(copies @ influence**3 / (6 * (copies @ influence**2) ** 1.5))
    shifted = (bias + NORMAL.inv_cdf(tail) for tail in TAILS)
    return [NORMAL.cdf(bias + z / (1 - acceleration * z)) for z in shifted]
