"""What the figures mean, in plain sentences."""

from annotate.labels import NAMES
from annotate.statistics.bootstrap import Figure
from annotate.statistics.overall import Overall
from annotate.statistics.people import Lean
from annotate.templatetags.components import counted, number, percent

# Krippendorff's own thresholds.
TENTATIVE, RELIABLE = 0.667, 0.8
FEW_ITEMS = 30
SKEWED_SHARE = 0.75

COEFFICIENTS = {
    "alpha": (
        "Krippendorff’s alpha",
        "1 is full agreement, and 0 is what chance gives. It allows for missing answers and uneven overlap.",
    ),
    "alpha_ordinal": (
        "Ordinal alpha",
        "The same over the three sentiments, with positive against negative counted as worse than either against "
        "neutral.",
    ),
    "raw_agreement": (
        "Raw agreement",
        "How often two people on the same item give the same answer, with no allowance for chance.",
    ),
    "fleiss_kappa": (
        "Fleiss’ kappa",
        "Read it as you would alpha. It applies where every item has the same number of answers.",
    ),
    "gwet_ac1": (
        "Gwet’s AC1",
        "Allows for chance, yet stays high when one answer dominates. Report it beside alpha, and not in its place.",
    ),
}
KIND_NAMES = {
    "neutral_subjective": "Neutral against subjective",
    "positive_negative": "Positive against negative",
    "other": "“Not about target” or “cannot tell” against another answer",
}


def with_interval(figure: Figure, as_percent: bool = False) -> str:
    def shown(value: float | None) -> str:
        return percent(value, 1) if as_percent else number(value, 3)

    interval = "" if figure.low is None else f" (95% CI {shown(figure.low)} to {shown(figure.high)})"
    return shown(figure.value) + interval


def verdict(alpha: Figure) -> str:
    if alpha.value is None:
        return alpha.reason
    if alpha.items < FEW_ITEMS:
        return f"Too early to say: this rests on only {counted(alpha.items, 'item')}."
    if alpha.value >= RELIABLE:
        sentence, floor, ceiling = "These labels are reliable", RELIABLE, 1.0
    elif alpha.value >= TENTATIVE:
        sentence, floor, ceiling = "These labels support tentative conclusions", TENTATIVE, RELIABLE
    else:
        sentence, floor, ceiling = "A label from just one person is not reliable here", -1.0, TENTATIVE
    if alpha.low is not None and alpha.low < floor:
        return f"{sentence}, though the interval reaches below {floor}."
    if alpha.high is not None and ceiling < min(alpha.high, 1):
        return f"{sentence}, though the interval reaches above {ceiling}."
    return f"{sentence}."


def skew(found: Overall) -> str:
    """Why alpha is low although people mostly agree. Empty unless that is so."""
    commonest = max(found.classes, key=lambda one: one.share)
    alpha, raw = found.alpha.value, found.raw_agreement.value
    if alpha is None or raw is None or not (alpha < TENTATIVE and raw >= RELIABLE and commonest.share >= SKEWED_SHARE):
        return ""
    return (
        f"The answers are skewed: {percent(commonest.share)} are {NAMES[commonest.label].lower()}, so chance alone "
        f"would give high agreement and alpha rests on the few others. Raw agreement is {percent(raw)} and Gwet’s "
        f"AC1 is {number(found.gwet_ac1.value, 2)}. Report all three."
    )


def lean_sentence(lean: Lean | None) -> str:
    if lean is None:
        return ""
    answer = f"“{NAMES[lean.label].lower()}”"
    if not lean.own:
        return f"Never says {answer}, where the rest do {percent(lean.others)} of the time"
    if not lean.others:
        return f"Says {answer} {percent(lean.own)} of the time, where the rest never do"
    times = lean.own / lean.others
    factor = {2: "twice", 0.5: "half"}.get(round(times, 1)) or (f"{times:.1f} times" if times > 1 else percent(times))
    return f"Says {answer} {factor} as often as the rest"
