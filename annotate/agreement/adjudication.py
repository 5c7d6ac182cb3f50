"""The queue of disagreements, what an adjudicator sees of an item, and where final labels stand."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from annotate.agreement.selection import Selection
from annotate.judgments import record_decision
from annotate.labelling.gold import make_gold
from annotate.labelling.guidelines import add_example, is_example
from annotate.labels import ANSWERS
from annotate.models import Annotator, Decision, GoldItem, Item, Judgment, Project
from jobs.errors import UserError

WORST_FIRST = ("-disagreement", "pk")
QUEUES = {
    "open": "Undecided disagreements",
    "unsettled": "Without a final label",
    "flagged": "Answered again since the decision",
    "adjudicated": "Decided",
}


@dataclass(frozen=True)
class FinalLabels:
    single: int
    unanimous: int
    majority: int
    adjudicated: int
    unsettled: int
    flagged: int

    @property
    def open(self) -> int:
        return self.majority + self.unsettled


def queue(project: Project, selection: Selection, name: str) -> QuerySet[Item]:
    disputed, decided = Q(disagreement__gt=0), Q(pk__in=project.decisions.values("item_id"))
    conditions = {
        "open": disputed & ~Q(final_source=Item.Source.ADJUDICATED),
        "unsettled": disputed & Q(final_label=""),
        "flagged": decided & ~Exists(Decision.objects.filter(item=OuterRef("pk"), is_outdated=False)),
        "adjudicated": decided,
    }
    return selection.items(project).filter(conditions[name])


def final_labels(project: Project, selection: Selection) -> FinalLabels:
    answered = selection.items(project).filter(answer_count__gt=0)
    by_source = dict(answered.values_list("final_source").annotate(Count("pk")).order_by())
    return FinalLabels(
        single=by_source.get(Item.Source.SINGLE, 0),
        unanimous=by_source.get(Item.Source.UNANIMOUS, 0),
        majority=by_source.get(Item.Source.MAJORITY, 0),
        adjudicated=queue(project, selection, "adjudicated").count(),
        unsettled=by_source.get("", 0),
        flagged=queue(project, selection, "flagged").count(),
    )


def _answers_on(item: Item) -> QuerySet[Judgment]:
    """The answers that its final label rests on."""
    return item.judgments.current().filter(purpose=Judgment.Purpose.LABEL)


def evidence(item: Item) -> dict[str, object]:
    answers = list(_answers_on(item).select_related("annotator").order_by("annotator__name"))
    marks = list(item.tweet.marks.select_related("annotator").order_by("annotator__name"))
    return {
        "votes": [(label, [answer for answer in answers if answer.label == label]) for label in ANSWERS],
        "notes": [answer for answer in answers if answer.note],
        "skips": list(item.leases.filter(is_skipped=True).exclude(note="").select_related("annotator").order_by("pk")),
        "marks": marks,
        "marked": [span for one in marks for span in one.words],
        "last_answer": max((answer.pk for answer in answers), default=0),
        "decisions": list(item.decisions.select_related("adjudicator").order_by("-pk")[:5]),
    }


@transaction.atomic
def decide(
    item: Item,
    adjudicator: Annotator,
    label: str,
    note: str = "",
    *,
    as_gold: bool = False,
    as_example: bool = False,
    last_answer: int | None = None,
) -> None:
    """`last_answer` is the newest judgment that the adjudicator saw. A newer one undoes the decision."""
    # Recording locks the item, so no answer can slip in between the check and the decision.
    record_decision(item.project, item.pk, adjudicator, label, note)
    if last_answer is not None and _answers_on(item).filter(pk__gt=last_answer).exists():
        raise UserError("Another answer arrived while you were reading. Nothing was saved: look again, then decide.")
    GoldItem.objects.filter(item=item).exclude(label=label).update(label=label, explanation=note)
    if as_gold:
        make_gold(item, label, adjudicator, explanation=note)
    if as_example or is_example(item):
        add_example(item, label, note)
