"""The labelling page, and the one address that it talks to."""

from typing import Any

import orjson
from django import forms
from django.conf import settings
from django.core.exceptions import BadRequest
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotate.access import MemberRequest, for_members
from annotate.judgments import annotator_for
from annotate.labelling import batches, queue
from annotate.labelling.cards import cards
from annotate.labelling.exchange import MAX_NOTE_LENGTH, exchange, read_message, signature
from annotate.labels import NAMES, SYMBOLS
from annotate.models import Annotator, BatchItem, Judgment, Lease, Project, Role
from jobs.errors import UserError

# How far back the page can step after a reload. The list of answers reaches the rest.
RECENT_ANSWERS = 10
# Each button's id, name and key.
TOOLS = [
    ("undo", "Undo", "u"),
    ("back", "Back", "b"),
    ("forward", "Forward", "f"),
    ("skip", "Skip", "s"),
    ("add-note", "Note", "n"),
    ("show-guidelines", "Guidelines", "g"),
    ("show-help", "Help", "?"),
]


class RevisitForm(forms.Form):
    item = forms.IntegerField(required=False)


@for_members(Role.ANNOTATOR)
def label(request: MemberRequest, project: Project) -> HttpResponse:
    annotator = annotator_for(project, request.user)
    if not (form := RevisitForm(request.GET)).is_valid():
        raise BadRequest("The item in this address is not a number.")
    revisited = form.cleaned_data["item"]
    context = {
        "answers": [(answer, name, SYMBOLS[answer]) for answer, name in NAMES.items()],
        "max_note_length": MAX_NOTE_LENGTH,
        "tools": TOOLS,
        "opening": {
            "url": reverse("label-queue", args=[project.slug]),
            "csrfCookie": settings.CSRF_COOKIE_NAME,
            "signature": signature(project, annotator),
            "past": cards(project, annotator, _past(annotator, revisited)),
            "revisited": revisited,
        },
    }
    if not project.batches.filter(is_open=True).exists():
        context["rest"] = _rest(request, project, annotator)
    return render(request, "labelling/label.html", context)


@for_members(Role.ANNOTATOR)
@require_POST
def label_queue(request: MemberRequest, project: Project) -> HttpResponse:
    annotator = annotator_for(project, request.user)
    try:
        message = read_message(request.body)
    except UserError as error:
        return _json({"error": str(error)}, status=400)
    if message.signature != signature(project, annotator):
        return _json({"error": "These answers were given under another account."}, status=401)
    reply = exchange(project, annotator, message)
    if not reply["hand"] and not message.is_leaving:
        reply["rest"] = _rest(request, project, annotator)
    return _json(reply)


@for_members(Role.ANNOTATOR)
@require_POST
def retry_skipped(request: MemberRequest, project: Project) -> HttpResponse:
    queue.offer_skipped_again(annotator_for(project, request.user))
    return redirect("label", project.slug)


def _past(annotator: Annotator, revisited: int | None) -> list[Judgment | Lease]:
    answers = annotator.judgments.current().exclude(purpose=Judgment.Purpose.PRACTICE)
    past: list[Judgment | Lease] = [*reversed(answers.order_by("-pk")[:RECENT_ANSWERS])]
    if revisited is None:
        return past
    skipped = annotator.leases.filter(is_skipped=True)
    if not (own := answers.filter(item=revisited).first() or skipped.filter(item=revisited).first()):
        raise Http404
    return [each for each in past if each.item_id != revisited] + [own]


def _rest(request: MemberRequest, project: Project, annotator: Annotator) -> str:
    """Why there is nothing to label, and what to do next."""
    context = {
        "held_by_others": queue.items_left(project, annotator),
        "skipped": annotator.leases.filter(is_skipped=True).count(),
        "has_batches": project.batches.filter(source=None).exists(),
        "has_open_batches": project.batches.filter(is_open=True).exists(),
        "awaits_others": BatchItem.objects.filter(batch__project=project, batch__is_open=True, missing__gt=0).exists,
        "first_size": batches.FIRST_SIZE,
        "first_overlap": batches.FIRST_OVERLAP_PERCENT,
        "first_answers": lambda: batches.answers_to_start_with(project),
    }
    return render_to_string("labelling/rest.html", context, request)


def _json(content: dict[str, Any], status: int = 200) -> HttpResponse:
    return HttpResponse(orjson.dumps(content), content_type="application/json", status=status)
