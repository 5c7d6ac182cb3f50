"""The first account, which only someone who can read the server's terminal may create."""

from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.crypto import constant_time_compare, salted_hmac

from annotate.models import Membership, Project, Role
from annotate.projects.lifecycle import BEING_DELETED


def sign_up_token() -> str | None:
    """None once anyone has an account, which is what makes the link work once."""
    return None if User.objects.exists() else salted_hmac("first owner", "", algorithm="sha256").hexdigest()[:32]


def is_valid_token(token: str) -> bool:
    expected = sign_up_token()
    return expected is not None and constant_time_compare(token, expected)


@transaction.atomic
def create_first_owner(form: UserCreationForm) -> User:
    form.instance.is_superuser = True
    owner: User = form.save()
    projects = Project.objects.exclude(slug__startswith=BEING_DELETED)
    Membership.objects.bulk_create(Membership(project=project, user=owner, role=Role.OWNER) for project in projects)
    return owner
