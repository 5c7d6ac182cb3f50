from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme, urlencode
from django.views.decorators.http import require_POST

from annotate.access import MemberRequest, for_members
from annotate.agreement import adjudication
from annotate.agreement.selection import Selection
from annotate.corpus.threads import attach_context
from annotate.final_labels import set_final_label_rule
from annotate.judgments import annotator_for
from annotate.labels import NAMES
from annotate.models import Item, Project, Role
from annotate.paging import page_by_key
from annotate.query_strings import read_query
from jobs.errors import UserError


class DecisionForm(forms.Form):
    label = forms.ChoiceField(choices=NAMES, error_messages={"required": "Choose one of the five answers."})
    note = forms.CharField(required=False, max_length=2000)
    as_gold = forms.BooleanField(required=False)
    as_example = forms.BooleanField(required=False)
    last_answer = forms.IntegerField(required=False)


def _item_context(project: Project, item: Item) -> dict[str, Any]:
    attach_context(project, [item.tweet])
    return {"item": item, **adjudication.evidence(item)}


@for_members(Role.ADJUDICATOR)
def queue(request: MemberRequest, project: Project) -> HttpResponse:
    selection = Selection.from_query(project, request.GET)
    chosen = read_query(request.GET, show=forms.ChoiceField(choices=adjudication.QUEUES), last=forms.IntegerField())
    show = chosen["show"] or "open"
    waiting = adjudication.queue(project, selection, show).select_related("tweet", "target")
    page = page_by_key(waiting, request.GET, adjudication.WORST_FIRST, size=1)
    here = selection.query | {"show": show}
    if not page.rows and (request.GET.get("after") or request.GET.get("before")):
        return redirect(f"{request.path}?{urlencode(here | {'last': chosen['last'] or ''}, doseq=True)}")
    final = adjudication.final_labels(project, selection)
    context = {
        "selection": selection,
        "show": show,
        "queues": [(name, title, getattr(final, name)) for name, title in adjudication.QUEUES.items()],
        "final": final,
        "rules": Project.Rule.choices,
        "page": page,
        "last": project.items.select_related("tweet").filter(pk=chosen["last"]).first(),
    }
    for item in page.rows:
        onward = urlencode(here | {"after": page.after, "last": item.pk}, doseq=True)
        context |= _item_context(project, item) | {"next": f"{request.path}?{onward}"}
    return render(request, "agreement/queue.html", context)


@for_members(Role.ADJUDICATOR)
def adjudicate_item(request: MemberRequest, project: Project, item_id: int) -> HttpResponse:
    item = get_object_or_404(project.items.select_related("tweet", "target"), pk=item_id)
    onward = request.GET.get("next", "")
    if not (onward.startswith("/") and onward.isprintable() and url_has_allowed_host_and_scheme(onward, None)):
        onward = f"{reverse('adjudicate', args=[project.slug])}?last={item.pk}"
    form = DecisionForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            adjudication.decide(item, annotator_for(project, request.user), **form.cleaned_data)
            return redirect(onward)
        except UserError as error:
            form.add_error(None, str(error))
    context = {"selection": Selection(), "form": form, "next": onward, **_item_context(project, item)}
    return render(request, "agreement/decide.html", context)


@for_members(Role.OWNER)
@require_POST
def final_label_rule(request: MemberRequest, project: Project) -> HttpResponse:
    if (rule := request.POST.get("rule", "")) not in Project.Rule.values:
        raise BadRequest("The rule is either “majority” or “unanimous”.")
    set_final_label_rule(project, rule)
    messages.success(request, f"Final labels now take {Project.Rule(rule).label.lower()}.")
    return redirect("adjudicate", project.slug)
