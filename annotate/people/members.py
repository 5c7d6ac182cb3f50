"""Who belongs to a project, and in what role."""

from django.db import transaction

from annotate.models import Lease, Membership, Role
from jobs.errors import UserError


@transaction.atomic
def change_role(membership: Membership, role: int) -> None:
    if membership.is_owner and role != Role.OWNER:
        _shut_out(membership)
    membership.role = role
    membership.save(update_fields=["role"])


@transaction.atomic
def remove_member(membership: Membership) -> None:
    """Their answers and skips stay, and the items that they held return to the queue."""
    _shut_out(membership)
    own = Lease.objects.filter(annotator__project=membership.project, annotator__user=membership.user_id)
    own.filter(is_skipped=False).delete()
    membership.delete()


def _shut_out(membership: Membership) -> None:
    project = membership.project
    owners = project.memberships.select_for_update().filter(role=Role.OWNER).order_by("pk")
    if list(owners) == [membership]:
        raise UserError("A project needs an owner. Make someone else an owner first.")
    # They could come back through any link that they have seen.
    project.invitations.all().delete()
