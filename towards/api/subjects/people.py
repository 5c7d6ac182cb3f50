"""Members have an account and a role. Annotators are the names that answers stand under, imported ones included."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import reverse
from rest_framework.serializers import CharField, DateTimeField, DictField, FloatField, IntegerField, Serializer

from annotate.access import public_address
from annotate.labelling.progress import people_progress
from annotate.models import Membership, Role
from annotate.people import invitations, members
from towards.api.fields import Input, NamedSerializer, PageQuery, RoleField
from towards.api.operations import Call, operation, page_of


class MemberSerializer(Serializer):
    id = IntegerField()
    username = CharField(source="user.username")
    role = RoleField()


class InvitationSerializer(Serializer):
    id = IntegerField()
    role = RoleField()
    link = CharField()
    expires_at = DateTimeField()


class AccuracySerializer(Serializer):
    right = IntegerField()
    answered = IntegerField()


class WorkSerializer(Serializer):
    annotator = NamedSerializer()
    answered = IntegerField(help_text="Without practice and checks.")
    labels = DictField(child=IntegerField(), help_text="How often they gave each answer.")
    skipped = IntegerField()
    per_hour = FloatField(allow_null=True)
    checks = AccuracySerializer(allow_null=True)
    practice = AccuracySerializer(allow_null=True)
    last_at = DateTimeField(allow_null=True)


class TeamSerializer(Serializer):
    people = WorkSerializer(many=True, help_text="The busiest first.")


class RoleChoice(Input):
    role = RoleField()


@operation(Role.ADJUDICATOR, query=PageQuery, gives=page_of(NamedSerializer))
def list_annotators(call: Call) -> dict[str, Any]:
    """List the annotators."""
    return call.page(call.project.annotators.all())


@operation(Role.ADJUDICATOR, gives=TeamSerializer)
def get_progress(call: Call) -> dict[str, Any]:
    """See what each annotator has done."""
    return {"people": people_progress(call.project)}


@operation(Role.OWNER, query=PageQuery, gives=page_of(MemberSerializer))
def list_members(call: Call) -> dict[str, Any]:
    """List the members."""
    return call.page(call.project.memberships.select_related("user"))


@operation(Role.OWNER, body=RoleChoice, gives=MemberSerializer)
def change_role(call: Call, membership_id: int) -> Membership:
    """Change a member's role."""
    membership = get_object_or_404(call.project.memberships, pk=membership_id)
    members.change_role(membership, call.body["role"])
    return membership


@operation(Role.OWNER, errors=(422,))
def remove_member(call: Call, membership_id: int) -> None:
    """Remove a member.

    Their answers stay, and the items that they held return to the queue. Open invitations are withdrawn.
    """
    members.remove_member(get_object_or_404(call.project.memberships, pk=membership_id))


@operation(Role.OWNER, body=RoleChoice, gives=InvitationSerializer, status=201)
def invite(call: Call) -> dict[str, Any]:
    """Make an invitation link.

    It lasts a week. A team can share an annotator's link, and any other works once.
    """
    made = invitations.invite(call.project, call.body["role"])
    link = public_address(call.request) + reverse("invitation", args=[made.token])
    return {"id": made.pk, "role": made.role, "link": link, "expires_at": made.expires_at}


@operation(Role.OWNER)
def withdraw_invitation(call: Call, invitation_id: int) -> None:
    """Withdraw an invitation."""
    get_object_or_404(call.project.invitations, pk=invitation_id).delete()
