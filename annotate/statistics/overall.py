"""How far a whole set of annotators agrees: the coefficients, each answer on its own, and the kinds of disagreement."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from annotate.labels import ANSWERS, SENTIMENTS
from annotate.statistics import coefficients as formulas
from annotate.statistics.answers import Answers, Floats, Integers
from annotate.statistics.bootstrap import Bootstrap, Figure

NO_OVERLAP = "No overlap yet: no item has answers from two people."
NO_VARIATION = "Every answer is the same, so chance alone predicts full agreement and there is nothing to measure."
KINDS = ("neutral_subjective", "positive_negative", "other")


@dataclass(frozen=True)
class ClassAgreement:
    label: str
    answers: int
    share: float
    matched: Figure  # The chance that a second person gives this answer, given that one did.
    alpha: Figure


@dataclass(frozen=True)
class Overall:
    items: int
    answers: int
    annotators: int
    disputed: int
    alpha: Figure
    alpha_ordinal: Figure
    raw_agreement: Figure
    fleiss_kappa: Figure
    gwet_ac1: Figure
    classes: list[ClassAgreement]
    kinds: dict[str, Figure]  # Each kind's share of the disagreement, and the items that show it.


class Sums:
    """Names for the columns of `Sums.terms`, once they are summed over items."""

    def __init__(self, sums: Floats, scale: int) -> None:
        widths = [scale, scale, scale, len(SENTIMENTS), len(SENTIMENTS)]
        self.matched, self.totals, shares, self.clashed, self.sentiments, self.kinds = np.split(
            sums, np.cumsum(widths), axis=-1
        )
        items = shares.sum(-1, keepdims=True)
        self.shares = formulas.ratio(shares, items)
        self.observed = 1 - formulas.ratio(self.kinds, items).sum(-1)

    @staticmethod
    def terms(tallies: Integers) -> Floats:
        sizes = tallies.sum(1, keepdims=True)
        sentiments = formulas.pairable(tallies[:, : len(SENTIMENTS)])
        kinds = disagreeing_pairs(tallies) / (sizes * (sizes - 1) / 2)
        return np.hstack(
            [formulas.matches(tallies), tallies, tallies / sizes, formulas.clashes(sentiments), sentiments, kinds]
        )


def disagreeing_pairs(tallies: Integers) -> Integers:
    """Each item's pairs of answers that differ, in the order of `KINDS`. The first two are those of Jiang et al."""
    positive, neutral, negative = tallies.T[: len(SENTIMENTS)]
    differing = (tallies.sum(1) ** 2 - (tallies**2).sum(1)) // 2
    subjectivity, polarity = neutral * (positive + negative), positive * negative
    return np.column_stack([subjectivity, polarity, differing - subjectivity - polarity])


def alpha(tallies: Integers, groups: Integers) -> Figure:
    """Nominal alpha alone: the same value and interval as in `overall`."""
    return nominal_figure(nominal_bootstrap(tallies, groups))


def nominal_bootstrap(tallies: Integers, groups: Integers) -> Bootstrap:
    return Bootstrap(tallies, groups, lambda patterns: np.hstack([formulas.matches(patterns), patterns]))


def nominal_figure(bootstrap: Bootstrap) -> Figure:
    return bootstrap.figure(
        lambda sums: formulas.nominal_alpha(*np.split(sums, 2, axis=-1)),
        NO_VARIATION if bootstrap.items else NO_OVERLAP,
    )


def overall(answers: Answers) -> Overall:
    tallies = answers.tallies
    bootstrap = Bootstrap(tallies, answers.item_groups, Sums.terms)
    named = partial(Sums, scale=answers.scale)

    def figure(statistic: Callable[[Sums], Floats], undefined: str = NO_VARIATION, items: int | None = None) -> Figure:
        return bootstrap.figure(lambda sums: statistic(named(sums)), undefined if len(tallies) else NO_OVERLAP, items)

    def of_class(code: int) -> ClassAgreement:
        given, items = int(tallies[:, code].sum()), int(np.count_nonzero(tallies[:, code]))
        reason = NO_VARIATION if given else "Nobody gave this answer."
        return ClassAgreement(
            ANSWERS[code],
            given,
            given / max(len(answers.code), 1),
            figure(lambda sums: formulas.ratio(sums.matched[..., code], sums.totals[..., code]), reason, items),
            figure(lambda sums: formulas.against_the_rest(sums.matched, sums.totals, code), reason),
        )

    def of_kind(column: int) -> Figure:
        return figure(
            lambda sums: formulas.ratio(sums.kinds[..., column], sums.kinds.sum(-1)),
            "Nobody disagrees.",
            int(np.count_nonzero(differing[:, column])),
        )

    differing, sizes = disagreeing_pairs(tallies), tallies.sum(1)
    ranked = int(np.sum(tallies[:, : len(SENTIMENTS)].sum(1) > 1))
    if len(sizes) and sizes.min() != sizes.max():
        uneven = f"It needs the same number of answers on every item, and these have {sizes.min()} to {sizes.max()}."
        fleiss = Figure(len(tallies), reason=uneven)
    else:
        fleiss = figure(lambda sums: formulas.fleiss_kappa(sums.observed, sums.shares))
    return Overall(
        items=len(tallies),
        answers=len(answers.code),
        annotators=len(np.unique(answers.annotator)),
        disputed=int(differing.any(1).sum()),
        alpha=figure(lambda sums: formulas.nominal_alpha(sums.matched, sums.totals)),
        alpha_ordinal=figure(
            lambda sums: formulas.ordinal_alpha(sums.clashed, sums.sentiments),
            NO_VARIATION if ranked else "No item has two answers that are both positive, neutral or negative.",
            ranked,
        ),
        raw_agreement=figure(lambda sums: sums.observed),
        fleiss_kappa=fleiss,
        gwet_ac1=figure(lambda sums: formulas.gwet_ac1(sums.observed, sums.shares)),
        classes=[of_class(code) for code in range(answers.scale)],
        kinds={kind: of_kind(column) for column, kind in enumerate(KINDS)},
    )
