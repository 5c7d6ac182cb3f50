"""Settle disagreements. An item's latest decision is its final label, and the answers stay as they were."""

from typing import Any

from django.db.models import Prefetch
from django.shortcuts import get_object_or_404
from rest_framework.serializers import BooleanField, CharField, ChoiceField, DateTimeField, IntegerField, Serializer

from annotate.agreement import adjudication
from annotate.agreement.selection import Selection
from annotate.judgments import annotator_for
from annotate.labelling.exchange import MAX_NOTE_LENGTH
from annotate.models import Item, Judgment, Role
from towards.api.fields import IdField, Input, NamedSerializer, PageQuery, answer_field
from towards.api.operations import Call, operation, page_of
from towards.api.subjects.agreement import ItemSelection
from towards.api.subjects.corpus import ItemSerializer


class VoteSerializer(Serializer):
    id = IntegerField(help_text="The judgment's.")
    annotator = NamedSerializer()
    label = answer_field()
    note = CharField()


class DisagreementSerializer(ItemSerializer):
    answers = VoteSerializer(many=True, help_text="Oldest first.")


class DecisionSerializer(Serializer):
    id = IntegerField()
    item = IntegerField(source="item_id")
    adjudicator = NamedSerializer()
    label = answer_field()
    note = CharField()
    is_blind = BooleanField(help_text="Made before any model's answer was shown.")
    is_outdated = BooleanField(help_text="An answer arrived afterwards.")
    created_at = DateTimeField()


class DisagreementQuery(PageQuery, ItemSelection):
    show = ChoiceField(
        list(adjudication.QUEUES),
        default="open",
        help_text=" ".join(f"`{name}`: {title.lower()}." for name, title in adjudication.QUEUES.items()),
    )


class DecisionQuery(PageQuery):
    item = IdField(required=False)


class Ruling(Input):
    item = IdField()
    label = answer_field()
    note = CharField(required=False, allow_blank=True, max_length=MAX_NOTE_LENGTH)
    as_gold = BooleanField(default=False, help_text="Also make it a hidden check.")
    as_example = BooleanField(default=False, help_text="Also add it to the guidelines.")
    last_answer = IdField(required=False, help_text="The newest judgment that you saw. A newer one gets yours refused.")


@operation(Role.ADJUDICATOR, query=DisagreementQuery, gives=page_of(DisagreementSerializer))
def list_disagreements(call: Call) -> dict[str, Any]:
    """List the disagreements, worst first."""
    items = adjudication.queue(call.project, Selection.from_query(call.project, call.query), call.query["show"])
    counted = Judgment.objects.current().filter(purpose=Judgment.Purpose.LABEL).select_related("annotator")
    answers = Prefetch("judgments", counted.order_by("pk"), to_attr="answers")
    return call.page(items.select_related("tweet", "target").prefetch_related(answers), *adjudication.WORST_FIRST)


@operation(Role.ADJUDICATOR, query=DecisionQuery, gives=page_of(DecisionSerializer))
def list_decisions(call: Call) -> dict[str, Any]:
    """List the decisions."""
    return call.page(call.project.decisions.filter(**call.given(item="item")).select_related("adjudicator"))


@operation(Role.ADJUDICATOR, body=Ruling, gives=ItemSerializer, status=201)
def decide_item(call: Call) -> Item:
    """Decide an item's final label."""
    item = get_object_or_404(call.project.items, pk=call.body.pop("item"))
    adjudication.decide(item, annotator_for(call.project, call.user), **call.body)
    item.refresh_from_db()
    return item
