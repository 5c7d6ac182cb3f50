"""A project is a study. Its `slug` stands in the address of everything that belongs to it."""

from typing import Any

from rest_framework.serializers import BooleanField, CharField, ChoiceField, DateTimeField, IntegerField, Serializer

from annotate.final_labels import set_final_label_rule
from annotate.models import Membership, Project, Role
from annotate.projects import lifecycle
from towards.api.fields import Input, PageQuery, RoleField
from towards.api.operations import Call, operation, page_of


class AccountSerializer(Serializer):
    username = CharField()
    may_start_projects = BooleanField()


class ProjectSerializer(Serializer):
    slug = CharField(source="project.slug")
    name = CharField(source="project.name")
    role = RoleField(help_text="Yours.")
    tweet_count = IntegerField(source="project.tweet_count")
    item_count = IntegerField(source="project.item_count")
    final_label_rule = ChoiceField(Project.Rule.values, source="project.final_label_rule")
    is_demo = BooleanField(source="project.is_demo")
    created_at = DateTimeField(source="project.created_at")


class ProjectName(Input):
    name = CharField(max_length=lifecycle.MAX_NAME_LENGTH, help_text="The project's name.")


class ProjectChange(Input):
    final_label_rule = ChoiceField(Project.Rule.values, help_text="Whether a majority makes a final label.")


@operation(None, gives=AccountSerializer)
def get_account(call: Call) -> dict[str, Any]:
    """See whose token this is."""
    return {"username": call.user.username, "may_start_projects": lifecycle.may_start_projects(call.user)}


@operation(None, query=PageQuery, gives=page_of(ProjectSerializer))
def list_projects(call: Call) -> dict[str, Any]:
    """List your projects."""
    return call.page(call.user.memberships.select_related("project"), "project_id")


@operation(None, body=ProjectName, gives=ProjectSerializer, status=201, errors=(403,))
def start_project(call: Call) -> Membership:
    """Start a project.

    You become its owner. Only the first account, and those who own a project already, can start one.
    """
    return lifecycle.start_project(call.body["name"], call.user).memberships.get(user=call.user)


@operation(Role.ANNOTATOR, gives=ProjectSerializer)
def get_project(call: Call) -> Membership:
    """Get a project."""
    return call.membership


@operation(Role.OWNER, body=ProjectChange, gives=ProjectSerializer)
def change_project(call: Call) -> Membership:
    """Change the rule for final labels."""
    set_final_label_rule(call.project, call.body["final_label_rule"])
    return call.membership


@operation(Role.OWNER, query=ProjectName, errors=(422,))
def delete_project(call: Call) -> None:
    """Delete a project.

    Its tweets, labels and models go with it, for good. Give its `name` to confirm.
    """
    lifecycle.confirm_name(call.project, call.query["name"])
    lifecycle.delete_project(call.project)
