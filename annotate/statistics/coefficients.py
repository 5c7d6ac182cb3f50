"""The coefficients of agreement, as formulas over sums. Leading axes are kept, so one call serves every draw.

An undefined coefficient comes out as NaN.
"""

import numpy as np

from annotate.statistics.answers import Floats, Integers

# Sums that should cancel leave rounding error, which must not pass for variation.
NOTHING = 1e-7


def ratio(top: Floats, bottom: Floats) -> Floats:
    return top / np.where(bottom > NOTHING, bottom, np.nan)


def pairable(tallies: Integers) -> Integers:
    """The tallies with every answer that stands alone on its item taken out."""
    return tallies * (tallies.sum(-1, keepdims=True) > 1)


def matches(tallies: Integers) -> Floats:
    """The diagonal of each item's coincidence matrix: its answers, weighted by the share of the rest that match."""
    return tallies * (tallies - 1) / np.maximum(tallies.sum(-1, keepdims=True) - 1, 1)


def nominal_alpha(matched: Floats, totals: Floats) -> Floats:
    """Krippendorff's alpha, from the summed `matches` and the summed pairable tallies."""
    answers = totals.sum(-1)
    return 1 - ratio((answers - 1) * (answers - matched.sum(-1)), answers**2 - (totals**2).sum(-1))


def against_the_rest(matched: Floats, totals: Floats, code: int) -> Floats:
    """Nominal alpha with every other answer merged into one."""
    answers, own = totals.sum(-1), totals[..., code]
    return 1 - ratio((answers - 1) * (own - matched[..., code]), own * (answers - own))


def clashes(tallies: Integers) -> Floats:
    """The upper triangle of each item's coincidence matrix, row by row."""
    first, second = np.triu_indices(tallies.shape[-1], 1)
    return tallies[..., first] * tallies[..., second] / np.maximum(tallies.sum(-1, keepdims=True) - 1, 1)


def ordinal_alpha(clashed: Floats, totals: Floats) -> Floats:
    """Krippendorff's alpha with his ordinal distance, the squared gap between two answers' mean ranks."""
    first, second = np.triu_indices(totals.shape[-1], 1)
    ranks = totals.cumsum(-1) - totals / 2
    distance = (ranks[..., first] - ranks[..., second]) ** 2
    # In shares of the answers, so that the guard against rounding error holds at any size.
    distance = ratio(distance, totals.sum(-1, keepdims=True) ** 2)
    expected = (totals[..., first] * totals[..., second] * distance).sum(-1)
    return 1 - ratio((totals.sum(-1) - 1) * (clashed * distance).sum(-1), expected)


def beyond_chance(observed: Floats, chance: Floats) -> Floats:
    return ratio(observed - chance, 1 - chance)


def fleiss_kappa(observed: Floats, shares: Floats) -> Floats:
    return beyond_chance(observed, (shares**2).sum(-1))


def gwet_ac1(observed: Floats, shares: Floats) -> Floats:
    """Chance is spread over every answer on offer, used or not."""
    return beyond_chance(observed, (shares * (1 - shares)).sum(-1) / (shares.shape[-1] - 1))


def matrix_agreement(confusion: Floats) -> Floats:
    return ratio(np.trace(confusion, axis1=-2, axis2=-1), confusion.sum((-2, -1)))


def cohen_kappa(confusion: Floats) -> Floats:
    chance = ratio((confusion.sum(-1) * confusion.sum(-2)).sum(-1), confusion.sum((-2, -1)) ** 2)
    return beyond_chance(matrix_agreement(confusion), chance)
