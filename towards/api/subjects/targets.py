"""A target is a name with aliases. A declared one is searched for in every tweet, and each mention makes an item."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework.serializers import BooleanField, CharField, IntegerField, ListField, Serializer

from annotate.corpus import targets
from annotate.models import Role, Target
from towards.api.fields import Input, NamedSerializer, PageQuery
from towards.api.operations import Call, operation, page_of
from towards.api.subjects.jobs import JobSerializer


class TargetSerializer(NamedSerializer):
    aliases = ListField(child=CharField())
    is_declared = BooleanField(help_text="False where it came only from a file's `target` column.")
    item_count = IntegerField()


class DeclarationSerializer(Serializer):
    target = TargetSerializer()
    job = JobSerializer(help_text="It finds the mentions.")


def _aliases_field(**options: Any) -> ListField:
    alias = CharField(max_length=targets.MAX_NAME_LENGTH)
    return ListField(child=alias, max_length=targets.MAX_ALIASES, help_text="Handles, hashtags, nicknames.", **options)


class NewTarget(Input):
    name = CharField(max_length=targets.MAX_NAME_LENGTH)
    aliases = _aliases_field(default=list)


class TargetChange(Input):
    aliases = _aliases_field()


@operation(Role.ADJUDICATOR, query=PageQuery, gives=page_of(TargetSerializer))
def list_targets(call: Call) -> dict[str, Any]:
    """List the targets."""
    return call.page(call.project.targets.all())


@operation(Role.OWNER, body=NewTarget, gives=DeclarationSerializer, status=202)
def declare_target(call: Call) -> dict[str, Any]:
    """Declare a target.

    One that exists already keeps its aliases, and gains these.
    """
    target, _ = targets.declare_target(call.project, **call.body)
    return {"target": target, "job": targets.start_finding(call.project, target)}


@operation(Role.ADJUDICATOR, gives=TargetSerializer)
def get_target(call: Call, target_id: int) -> Target:
    """Get a target."""
    return get_object_or_404(call.project.targets, pk=target_id)


@operation(Role.OWNER, body=TargetChange, gives=DeclarationSerializer, status=202)
def change_target(call: Call, target_id: int) -> dict[str, Any]:
    """Replace a target's aliases.

    No labelled item is removed.
    """
    targets.set_aliases(target := get_object_or_404(call.project.targets, pk=target_id), call.body["aliases"])
    return {"target": target, "job": targets.start_finding(call.project, target)}


@operation(Role.OWNER, errors=(422,))
def delete_target(call: Call, target_id: int) -> None:
    """Delete a target that has no labels.

    The answer comes once its items are gone and the runs are counted again, which takes a while in a large project.
    """
    targets.delete_target(call.project, get_object_or_404(call.project.targets, pk=target_id))
