"""95% intervals on a share, and on the difference between two."""

from math import hypot, sqrt
from typing import NamedTuple

Z = 1.959963984540054


class Interval(NamedTuple):
    estimate: float
    low: float
    high: float


def score_interval(share: float, variance: float, unit_variance: float) -> Interval:
    """Wilson's interval for an estimate with any variance, which leans away from 0 and 1 as the truth does.

    It holds each value t within Z standard errors of the share, where the variance at t is `variance` plus
    `unit_variance` times the change in t(1 - t). For n plain labels, `unit_variance` is 1 / n.
    """
    bend = Z**2 * unit_variance
    lean = bend * (0.5 - share)
    reach = sqrt(lean**2 + (1 + bend) * Z**2 * variance)
    low, high = share + (lean - reach) / (1 + bend), share + (lean + reach) / (1 + bend)
    return Interval(share, max(0.0, min(low, share)), min(1.0, max(high, share)))


def wilson(share: float, unit_variance: float) -> Interval:
    return score_interval(share, share * (1 - share) * unit_variance, unit_variance)


def difference(first: Interval, second: Interval) -> Interval:
    """First less second, for separate samples. Newcombe's method, which keeps the lean of each interval."""
    gap = first.estimate - second.estimate
    down = hypot(first.estimate - first.low, second.high - second.estimate)
    up = hypot(first.high - first.estimate, second.estimate - second.low)
    return Interval(gap, gap - down, gap + up)


def with_unsampled(sampled: Interval, unsampled_part: float, guess: float) -> Interval:
    """For a group of which a part had no chance of being drawn. The interval allows that part any share at all."""
    rest = 1 - unsampled_part
    return Interval(
        rest * sampled.estimate + unsampled_part * guess, rest * sampled.low, rest * sampled.high + unsampled_part
    )
