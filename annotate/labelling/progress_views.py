"""The team's dashboard, and the answers behind its numbers."""

from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from annotate.access import MemberRequest, for_members
from annotate.judgments import annotator_for
from annotate.labelling.progress import batch_progress, people_progress
from annotate.labels import NAMES
from annotate.models import Annotator, Judgment, Project, Role
from annotate.paging import page_by_key
from annotate.query_strings import cleaned

OWN_LISTS = {"notes": "With a note", "skipped": "Skipped"}
# Only for reviewers: to an annotator, a check looks like any other item.
GOLD_LISTS = {Judgment.Purpose.GOLD.value: "Hidden checks", Judgment.Purpose.PRACTICE.value: "Practice"}
REVIEWERS_LISTS = {Judgment.Purpose.LABEL.value: "Without gold items"} | GOLD_LISTS


class AnswersFilter(forms.Form):
    annotator = forms.IntegerField(required=False)
    label = forms.ChoiceField(required=False, choices=NAMES)
    show = forms.ChoiceField(required=False, choices=OWN_LISTS | REVIEWERS_LISTS)


@for_members(Role.ADJUDICATOR)
def team(request: MemberRequest, project: Project) -> HttpResponse:
    people, batches = people_progress(project), batch_progress(list(project.batches.filter(is_open=True)))
    missing = sum(batch.answers_missing for batch in batches)
    timed, seconds = sum(person.timed for person in people), sum(person.seconds for person in people)
    context = {
        "people": people,
        "given": sum(person.answered for person in people),
        "missing": missing,
        "per_hour": 3600 * timed / seconds if seconds else None,
        "hours_left": missing * seconds / timed / 3600 if timed else None,
        "names": NAMES,
    }
    return render(request, "labelling/team.html", context)


@for_members(Role.ANNOTATOR)
def answers(request: MemberRequest, project: Project) -> HttpResponse:
    chosen, can_review = cleaned(AnswersFilter(request.GET)), request.membership.can_review
    person = own = annotator_for(project, request.user)
    if not can_review and (chosen["annotator"] not in (None, own.pk) or chosen["show"] in REVIEWERS_LISTS):
        raise PermissionDenied("Annotators see only their own answers.")
    if chosen["annotator"] is not None:
        person = get_object_or_404(project.annotators, pk=chosen["annotator"])
    rows = _listed(person, chosen).select_related("item__tweet", "item__target", *(["item__gold"] * can_review))
    context = {
        "page": page_by_key(rows, request.GET, order=("-pk",)),
        "person": person,
        "is_own": person == own,
        "chosen": chosen,
        "names": NAMES,
        "lists": OWN_LISTS | REVIEWERS_LISTS if can_review else OWN_LISTS,
        "shows_gold": chosen["show"] in GOLD_LISTS,
    }
    return render(request, "labelling/answers.html", context)


def _listed(person: Annotator, chosen: dict[str, Any]) -> QuerySet[Any]:
    if chosen["show"] == "skipped":
        return person.leases.filter(is_skipped=True)
    rows = person.judgments.current()
    if chosen["show"] in REVIEWERS_LISTS:
        rows = rows.filter(purpose=chosen["show"])
    else:
        rows = rows.exclude(purpose=Judgment.Purpose.PRACTICE)
    if chosen["show"] in GOLD_LISTS:
        rows = rows.filter(item__gold__isnull=False)
    if chosen["label"]:
        rows = rows.filter(label=chosen["label"])
    return rows.exclude(note="") if chosen["show"] == "notes" else rows
