"""Name targets and their aliases."""

import re

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotate.access import MemberRequest, for_members
from annotate.corpus import targets
from annotate.models import Project, Role, Target
from annotate.paging import page_by_key
from jobs.errors import UserError


class AliasForm(forms.Form):
    aliases = forms.CharField(
        required=False, help_text="Handles, hashtags and nicknames, with commas between. Letter case does not matter."
    )

    def clean_aliases(self) -> list[str]:
        return re.split(r"[,;\n]", self.cleaned_data["aliases"])


class TargetForm(AliasForm):
    name = forms.CharField(max_length=targets.MAX_NAME_LENGTH)
    field_order = ["name"]


@for_members(Role.ADJUDICATOR, to_change=Role.OWNER)
def target_list(request: MemberRequest, project: Project) -> HttpResponse:
    form = TargetForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return _find(project, targets.declare_target(project, **form.cleaned_data)[0])
        except UserError as error:
            form.add_error(None, str(error))
    page = page_by_key(project.targets.all(), request.GET, ("-item_count", "pk"))
    return render(request, "corpus/targets.html", {"form": form, "page": page})


@for_members(Role.ADJUDICATOR, to_change=Role.OWNER)
def target(request: MemberRequest, project: Project, target_id: int) -> HttpResponse:
    shown = get_object_or_404(project.targets, pk=target_id)
    form = AliasForm(request.POST if request.method == "POST" else None, initial={"aliases": ", ".join(shown.aliases)})
    if form.is_valid():
        try:
            targets.set_aliases(shown, form.cleaned_data["aliases"])
            return _find(project, shown)
        except UserError as error:
            form.add_error(None, str(error))
    return render(request, "corpus/target.html", {"form": form, "target": shown})


def _find(project: Project, declared: Target) -> HttpResponse:
    return redirect("job", project.slug, targets.start_finding(project, declared).pk)


@for_members(Role.OWNER)
@require_POST
def delete_target(request: MemberRequest, project: Project, target_id: int) -> HttpResponse:
    try:
        job = targets.start_deleting(project, get_object_or_404(project.targets, pk=target_id))
    except UserError as error:
        messages.error(request, str(error))
        return redirect("targets", project.slug)
    return redirect("job", project.slug, job.pk)
