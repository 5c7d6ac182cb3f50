"""What annotators are told, and the gold items, whose known answers serve for practice and for hidden checks."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework.serializers import BooleanField, CharField, DateTimeField, IntegerField, Serializer

from annotate.judgments import annotator_for
from annotate.labelling import gold, guidelines
from annotate.labelling.exchange import MAX_NOTE_LENGTH
from annotate.models import GoldItem, Guideline, Role
from towards.api.fields import IdField, Input, PageQuery, answer_field
from towards.api.operations import Call, operation, page_of
from towards.api.subjects.corpus import ItemSerializer


class GuidelinesSerializer(Serializer):
    version = IntegerField()
    text = CharField(help_text="Markdown.")
    created_at = DateTimeField()


class GoldItemSerializer(Serializer):
    item = ItemSerializer()
    label = answer_field()
    explanation = CharField()
    is_practice = BooleanField()


class Revision(Input):
    text = CharField(max_length=guidelines.MAX_LENGTH, help_text="Markdown.")
    based_on = IdField(help_text="The version that you edited. If a newer one exists, yours is refused.")


class Gold(Input):
    label = answer_field()
    explanation = CharField(required=False, allow_blank=True, max_length=MAX_NOTE_LENGTH)
    is_practice = BooleanField(default=False, help_text="It comes first, with feedback, and not as a hidden check.")


@operation(Role.ANNOTATOR, gives=GuidelinesSerializer)
def get_guidelines(call: Call) -> Guideline:
    """Get the guidelines in force."""
    return guidelines.current_guideline(call.project)


@operation(Role.OWNER, body=Revision, gives=GuidelinesSerializer)
def revise_guidelines(call: Call) -> Guideline:
    """Put a new version of the guidelines in force."""
    return guidelines.revise(call.project, **call.body)


@operation(Role.ADJUDICATOR, query=PageQuery, gives=page_of(GoldItemSerializer))
def list_gold(call: Call) -> dict[str, Any]:
    """List the gold items."""
    return call.page(call.project.gold_items.select_related("item__tweet", "item__target"))


@operation(Role.ADJUDICATOR, body=Gold, gives=GoldItemSerializer)
def make_gold(call: Call, item_id: int) -> GoldItem:
    """Make an item gold.

    Its known answer becomes its final label.
    """
    item = get_object_or_404(call.project.items, pk=item_id)
    made = gold.make_gold(item, by=annotator_for(call.project, call.user), **call.body)
    made.refresh_from_db()
    return made


@operation(Role.ADJUDICATOR)
def remove_gold(call: Call, item_id: int) -> None:
    """Make a gold item an ordinary one."""
    gold.remove_gold(get_object_or_404(call.project.gold_items, item=item_id).item)
