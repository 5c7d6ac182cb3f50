"""Create, find and delete projects."""

import secrets
from itertools import count
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.text import slugify

from annotate.bulk import chunks, delete_rows
from annotate.models import Project, Role, Tweet
from annotate.storage import delete_folder, project_path
from annotate.turns import in_turns
from jobs import running
from jobs.errors import UserError
from jobs.models import Job
from jobs.progress import Progress

MAX_NAME_LENGTH = 100
# No slug can start so, since slugify strips it.
BEING_DELETED = "_deleted-"


@transaction.atomic
def create_project(name: str, owner: User | None = None, *, is_demo: bool = False) -> Project:
    """With no owner given, as from a command, the project goes to the installation's first owner."""
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise UserError(f"A project needs a name of 1 to {MAX_NAME_LENGTH} characters.")
    if Project.objects.filter(name=name).exists():
        raise UserError(f"There is already a project named “{name}”.")
    stem = slugify(name)[:MAX_NAME_LENGTH] or "project"
    slugs = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    slug = next(slug for slug in slugs if not Project.objects.filter(slug=slug).exists())
    project = Project.objects.create(name=name, slug=slug, is_demo=is_demo)
    if owner := owner or User.objects.filter(is_superuser=True).first():
        project.memberships.create(user=owner, role=Role.OWNER)
    return project


def may_start_projects(user: User) -> bool:
    return user.is_superuser or user.memberships.filter(role=Role.OWNER).exists()


def start_project(name: str, user: User) -> Project:
    if not may_start_projects(user):
        raise PermissionDenied("Only the owner of a project can start another.")
    return create_project(name, user)


def find_project(name: str) -> Project | None:
    """By its name, or by the short form in its address."""
    return Project.objects.filter(name=" ".join(name.split())).first() or Project.objects.filter(slug=name).first()


def get_project(name: str) -> Project:
    if project := find_project(name):
        return project
    known = Project.objects.exclude(slug__startswith=BEING_DELETED).order_by("name").values_list("name", flat=True)
    hint = f"The projects are: {', '.join(known)}." if known else "`towards ingest` creates one."
    raise UserError(f"There is no project named “{name}”. {hint}")


def confirm_name(project: Project, typed: str) -> None:
    if typed != project.name:
        raise UserError("That is not this project's name, so nothing was deleted.")


@transaction.atomic
def delete_project(project: Project) -> None:
    """The project and its name are gone at once, and a job removes its rows and files."""
    project.memberships.all().delete()
    project.invitations.all().delete()
    project.name = project.slug = BEING_DELETED + secrets.token_hex(8)
    project.save(update_fields=["name", "slug"])
    for job in Job.objects.filter(project_id=project.pk).unfinished():
        running.cancel(job)
    running.start(purge, project.pk, "Deleting a project", project_id=project.pk)


def purge(progress: Progress, *, project_id: int) -> dict[str, Any]:
    if project := Project.objects.filter(pk=project_id).first():
        for chunk in in_turns(chunks(list(project.tweets.values_list("pk", flat=True)), 1000)):
            progress.report("Deleting tweets")
            delete_rows(Tweet, chunk)
        project.delete()
    delete_folder(project_path(project_id))
    Job.objects.filter(project_id=project_id).exclude(pk=progress.job.pk).delete()
    return {}
