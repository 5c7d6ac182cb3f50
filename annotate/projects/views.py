"""The list of projects, and a project's settings."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotate.access import MemberRequest, for_members
from annotate.models import Project, Role
from annotate.projects import lifecycle
from jobs.errors import UserError


class NameForm(forms.Form):
    name = forms.CharField(max_length=lifecycle.MAX_NAME_LENGTH, label="Project name")


@login_required
def home(request: MemberRequest) -> HttpResponse:
    only = list(request.user.memberships.select_related("project")[:2])
    return redirect("project", only[0].project.slug) if len(only) == 1 else redirect("projects")


@login_required
def project_list(request: MemberRequest) -> HttpResponse:
    memberships = request.user.memberships.select_related("project").order_by("-project_id")
    may_create = lifecycle.may_start_projects(request.user)
    form = NameForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return redirect("project", lifecycle.start_project(form.cleaned_data["name"], request.user).slug)
        except UserError as error:
            form.add_error("name", str(error))
    return render(request, "projects/list.html", {"memberships": memberships, "may_create": may_create, "form": form})


@for_members(Role.ANNOTATOR)
def project_home(request: MemberRequest, project: Project) -> HttpResponse:
    return redirect("corpus" if request.membership.can_review else "label", project.slug)


@for_members(Role.OWNER)
def project_settings(request: MemberRequest, project: Project) -> HttpResponse:
    form = NameForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            lifecycle.confirm_name(project, form.cleaned_data["name"])
            messages.success(request, f"“{project.name}” is deleted.")
            lifecycle.delete_project(project)
            return redirect("projects")
        except UserError as error:
            form.add_error("name", str(error))
    return render(request, "projects/settings.html", {"form": form})
