"""Parts of pages, each loaded by htmx."""

from typing import Any

from django import forms
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from annotate.access import MemberRequest, for_members
from annotate.corpus.targets import MAX_NAME_LENGTH
from annotate.models import Project, Role
from classify.evidence import explaining, terms
from classify.in_use import model_behind_results, newest_run
from jobs.errors import UserError

LONGEST_SENTENCE = 10_000


class ModelChoice(forms.Form):
    model = forms.IntegerField(required=False)


class SentenceForm(forms.Form):
    sentence = forms.CharField(max_length=LONGEST_SENTENCE)
    target = forms.CharField(max_length=MAX_NAME_LENGTH)


class TermForm(forms.Form):
    add = forms.CharField(required=False, max_length=2000)
    strike = forms.CharField(required=False)
    restore = forms.CharField(required=False)


@for_members(Role.ADJUDICATOR)
def item_evidence(request: MemberRequest, project: Project, item_id: int) -> HttpResponse:
    item = get_object_or_404(project.items.select_related("tweet", "target"), pk=item_id)
    choice = ModelChoice(request.GET)
    if not choice.is_valid():
        raise BadRequest("A model is named by its id, a whole number.")
    model_id = choice.cleaned_data["model"]
    chosen = get_object_or_404(project.models.visible(), pk=model_id) if model_id else None
    model = chosen or model_behind_results(project, newest_run(project))
    try:
        context = explaining.explain_item(model, item) if model else {}
    except UserError as error:
        context = {"problem": error}
    return render(request, "evidence/item.html", context | {"item": item, "model": model})


@for_members(Role.ADJUDICATOR)
@require_POST
def try_sentence(request: MemberRequest, project: Project, model_id: int) -> HttpResponse:
    model = get_object_or_404(project.models.visible(), pk=model_id)
    try:
        typed = _cleaned(SentenceForm(request.POST))
        context = explaining.explain_sentence(model, typed["sentence"], typed["target"])
    except UserError as error:
        context = {"problem": error}
    return render(request, "evidence/evidence.html", context)


@for_members(Role.ADJUDICATOR, to_change=Role.OWNER)
def target_terms(request: MemberRequest, project: Project, target_id: int) -> HttpResponse:
    target, problem = get_object_or_404(project.targets, pk=target_id), None
    if request.method == "POST":
        try:
            terms.edit(target, **_cleaned(TermForm(request.POST)))
        except UserError as error:
            problem = error
    return render(
        request, "evidence/terms.html", {"target": target, "kinds": terms.by_kind(target), "problem": problem}
    )


def _cleaned(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        raise UserError(" ".join(f"{field.label}: {error}" for field in form for error in field.errors))
    return form.cleaned_data
