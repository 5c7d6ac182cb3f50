"""Items with a known answer: the practice round and the hidden checks."""

from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet

from annotate.judgments import record_decision
from annotate.labelling.guidelines import add_example, is_example
from annotate.labelling.missing import recount_missing
from annotate.models import Annotator, GoldItem, Item, Judgment, Project

IS_RIGHT = Q(label=F("item__gold__label"))


class Accuracy(NamedTuple):
    right: int
    answered: int

    @property
    def share(self) -> float:
        return self.right / self.answered


@transaction.atomic
def make_gold(item: Item, label: str, by: Annotator, *, explanation: str = "", is_practice: bool = False) -> GoldItem:
    """The item leaves the ordinary queue, so its known answer becomes its final label."""
    fields = {"project": item.project, "label": label, "explanation": explanation, "is_practice": is_practice}
    gold, _ = GoldItem.objects.update_or_create(item=item, defaults=fields)
    if not Item.objects.filter(pk=item.pk, final_label=label, final_source=Item.Source.ADJUDICATED).exists():
        record_decision(item.project, item.pk, by, label, explanation)
    if is_example(item):
        add_example(item, label, explanation)
        gold.refresh_from_db()
    recount_missing([item.pk])
    return gold


@transaction.atomic
def remove_gold(item: Item) -> None:
    GoldItem.objects.filter(item=item).delete()
    recount_missing([item.pk])


def gold_answers(project: Project) -> QuerySet[Judgment]:
    """Answers given in practice or to a check, on items that are still gold."""
    on_gold = Judgment.objects.filter(item__in=project.gold_items.values("item_id"))
    return on_gold.current().exclude(purpose=Judgment.Purpose.LABEL)


def accuracy_by(field: str, answers: QuerySet[Judgment]) -> dict[int, Accuracy]:
    rows = answers.values_list(field).annotate(right=Count("pk", filter=IS_RIGHT), answered=Count("pk")).order_by()
    return {key: Accuracy(right, answered) for key, right, answered in rows}


def gold_accuracy(project: Project, purpose: str = Judgment.Purpose.GOLD) -> dict[int, Accuracy]:
    """By annotator's id: on hidden checks, unless `purpose` is practice."""
    return accuracy_by("annotator_id", gold_answers(project).filter(purpose=purpose))
