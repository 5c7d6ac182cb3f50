"""The paragraph for a paper's methods section. It states only what the project's own rows bear out."""

from annotate.agreement.adjudication import FinalLabels
from annotate.agreement.readings import with_interval
from annotate.agreement.selection import Selection
from annotate.labels import NAMES
from annotate.models import Project
from annotate.statistics.bootstrap import DRAWS
from annotate.statistics.overall import Overall
from annotate.templatetags.components import counted, number, percent

RULES: dict[str, str] = {
    Project.Rule.MAJORITY: "An item’s final label was its most frequent answer, with ties left unlabelled,",
    Project.Rule.UNANIMOUS: "An item received a final label only if all its answers agreed,",
}


def methods_paragraph(project: Project, selection: Selection, found: Overall, final: FinalLabels) -> str:
    sentences = [
        "The labels come from an invented demo, and are model-labelled." if project.is_demo else "",
        f"These figures cover {selection.scope}." if selection.scope else "",
        "An item is a post paired with a target, and an answer is one of five: positive, neutral, negative, not about "
        "the target, or cannot tell.",
        *(_agreement(selection, found) if found.items else ["No item has two independent answers to compare."]),
        _final_labels(project, selection, final),
    ]
    return " ".join(filter(None, sentences))


def _agreement(selection: Selection, found: Overall) -> list[str]:
    scale = (
        "the three sentiments, with other answers treated as missing" if selection.sentiments else "all five answers"
    )
    sentences = [
        f"Agreement was measured on the {counted(found.items, 'item')} with two or more answers "
        f"({number(found.answers)} answers from {found.annotators} annotators, a mean of "
        f"{found.answers / found.items:.1f} per item), before adjudication and excluding any practice items, gold "
        "checks and answers given after seeing a model’s output.",
        f"Over {scale}, raw agreement was {with_interval(found.raw_agreement, as_percent=True)}, Krippendorff’s "
        f"nominal alpha was {_or_undefined(found)} and Gwet’s AC1 was {with_interval(found.gwet_ac1)}.",
    ]
    if unused := [f"“{NAMES[one.label].lower()}”" for one in found.classes if not one.answers]:
        sentences.insert(1, f"None of these answers was {' or '.join(unused)}.")
    if (ordinal := found.alpha_ordinal).value is not None:
        sentences.append(
            f"Ordinal alpha over the three sentiments was {with_interval(ordinal)} on {counted(ordinal.items, 'item')}."
        )
    if found.alpha.low is not None:
        sentences.append(
            f"Intervals are bias-corrected and accelerated bootstrap intervals from {number(DRAWS)} draws, with a "
            "post’s items, retweets and duplicates resampled together."
        )
    if found.disputed:
        sentences.append(
            f"Annotators differed on {counted(found.disputed, 'item')}; "
            f"{percent(found.kinds['neutral_subjective'].value)} of the disagreement was between neutral and "
            f"subjective, and {percent(found.kinds['positive_negative'].value)} between positive and negative."
        )
    return sentences


def _or_undefined(found: Overall) -> str:
    return "undefined, as every answer was the same," if found.alpha.value is None else with_interval(found.alpha)


def _final_labels(project: Project, selection: Selection, final: FinalLabels) -> str:
    has_gold = selection.items(project).filter(pk__in=project.gold_items.values("item_id")).exists()
    counts = {
        "from a single answer": final.single,
        "unanimous": final.unanimous,
        "by majority": final.majority,
        "adjudicated or set as gold items" if has_gold else "adjudicated": final.adjudicated,
    }
    parts = ", ".join(f"{number(count)} {source}" for source, count in counts.items() if count)
    return (
        f"{RULES[project.final_label_rule]} unless an adjudicator decided it. "
        f"{'Counting every answer on these items, this' if selection.annotators or selection.guideline else 'This'} "
        f"gave {counted(sum(counts.values()), 'final label')}{f' ({parts})' if parts else ''}"
        f"{' and left ' + counted(final.unsettled, 'item') + ' without one' if final.unsettled else ''}."
    )
