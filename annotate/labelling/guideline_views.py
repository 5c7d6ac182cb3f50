"""Read and revise the guidelines."""

from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotate.access import MemberRequest, for_members
from annotate.labelling.guidelines import MAX_LENGTH, as_html, current_guideline, revise
from annotate.models import Project, Role
from jobs.errors import UserError


class GuidelinesForm(forms.Form):
    text = forms.CharField(
        label="Text, in Markdown", max_length=MAX_LENGTH, widget=forms.Textarea({"rows": 28, "dir": "auto"})
    )
    based_on = forms.IntegerField(widget=forms.HiddenInput)


@for_members(Role.ANNOTATOR)
def guidelines(request: MemberRequest, project: Project, version: int | None = None) -> HttpResponse:
    current = current_guideline(project)
    shown = current if version is None else get_object_or_404(project.guidelines, version=version)
    versions = project.guidelines.defer("text").order_by("-version")
    if request.membership.can_review:
        versions = versions.annotate(answers=Count("judgments", filter=Q(judgments__is_current=True)))
    context = {"shown": shown, "current": current, "html": as_html(shown.text), "versions": versions}
    return render(request, "labelling/guidelines.html", context)


@for_members(Role.OWNER)
def edit_guidelines(request: MemberRequest, project: Project) -> HttpResponse:
    current = current_guideline(project)
    initial = {"text": current.text, "based_on": current.version}
    form = GuidelinesForm(request.POST if request.method == "POST" else None, initial=initial)
    if request.htmx:
        return HttpResponse(as_html(form.cleaned_data["text"]) if form.is_valid() else "")
    if form.is_valid():
        try:
            messages.success(request, f"Version {revise(project, **form.cleaned_data).version} is in force.")
            return redirect("guidelines", project.slug)
        except UserError as error:
            form = GuidelinesForm(form.cleaned_data | {"based_on": current.version})
            form.add_error(None, str(error))
    return render(request, "labelling/edit_guidelines.html", {"form": form, "html": as_html(current.text)})
