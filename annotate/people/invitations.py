"""Links that let colleagues join a project."""

import secrets
from collections.abc import Callable
from datetime import timedelta
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotate.models import Invitation, Project, Role
from jobs.errors import UserError

LIFETIME = timedelta(days=7)
GONE = "This invitation has expired, was used or was withdrawn. Ask the project's owner for a new link."


def invite(project: Project, role: int) -> Invitation:
    return project.invitations.create(role=role, token=secrets.token_urlsafe(24), expires_at=timezone.now() + LIFETIME)


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())


@transaction.atomic
def accept(token: str, account: Callable[[], User]) -> User:
    """`account` finds or creates the user, once the link is known to hold. Nobody loses a role by following a link.

    A team can share an annotator's link. One that shows other people's answers works once.
    """
    if not (invitation := open_invitations().select_for_update().filter(token=token).first()):
        raise UserError(GONE)
    user = account()
    memberships = invitation.project.memberships
    if not memberships.filter(user=user, role__gte=invitation.role).exists():
        memberships.update_or_create(user=user, defaults={"role": invitation.role})
        if invitation.role > Role.ANNOTATOR:
            invitation.delete()
    return user


def is_local(address: str) -> bool:
    """Whether only this machine can open it."""
    host = urlsplit(address).hostname or ""
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host == "localhost"
