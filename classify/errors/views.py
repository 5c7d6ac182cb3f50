"""The Errors pages."""

from typing import Any

import numpy as np
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotate.access import MemberRequest, for_members
from annotate.agreement import selection as agreement
from annotate.agreement.study import Study
from annotate.charts import chart_response
from annotate.files.writers import attachment, csv_lines
from annotate.labels import SENTIMENTS
from annotate.models import Item, Project, Role
from annotate.paging import PAGE_SIZE
from classify.errors import causes, charts, learning_curve, slices
from classify.errors.cases import show_cases
from classify.errors.models import LearningCurve
from classify.errors.review import STEPS
from classify.errors.selection import Selection
from classify.errors.similar import similar_training_items
from classify.errors.summary import Summary
from classify.errors.tables import TABLES
from classify.models import HeldOut
from jobs import running
from jobs.errors import UserError


def _page(request: MemberRequest, template: str, selection: Selection, **context: Any) -> HttpResponse:
    return render(request, f"errors/{template}.html", {"selection": selection, "chosen": selection.chosen, **context})


@for_members(Role.ADJUDICATOR)
def overview(request: MemberRequest, project: Project) -> HttpResponse:
    selection = Selection.read(project, request.GET)
    if not selection.subjects:
        return _page(request, "no_model", selection)
    curve = LearningCurve.objects.filter(model=selection.review.subject.model).first()
    return _page(
        request,
        "overview",
        selection,
        summary=Summary(project, selection.review),
        agreement=Study(project, agreement.Selection(sentiments=True)).overall,
        why_no_curve=learning_curve.why_no_curve(selection.review.subject.model),
        curve_verdict=curve and learning_curve.verdict(curve),
    )


@for_members(Role.ADJUDICATOR)
def case_list(request: MemberRequest, project: Project, template: str, **defaults: str) -> HttpResponse:
    selection = Selection.read(project, request.GET, **defaults)
    if not selection.subjects:
        return _page(request, "no_model", selection)
    start, chosen, count = selection.chosen.get("after", 0), selection.chosen, len(selection.rows)
    rows = selection.rows[start : start + PAGE_SIZE]
    return _page(
        request,
        template,
        selection,
        cases=show_cases(project, selection.review, rows, as_trained=chosen.get("show") == "doubted"),
        count=count,
        previous=start and str(max(start - PAGE_SIZE, 0)),
        following=start + PAGE_SIZE < count and start + PAGE_SIZE,
        sentiments=SENTIMENTS,
        failable_steps=STEPS,
        causes=causes.causes_of(project),
        slice_name="slice" in chosen and slices.name_of(project, chosen["slice"]),
    )


@for_members(Role.ADJUDICATOR)
def case(request: MemberRequest, project: Project, item_id: int) -> HttpResponse:
    selection = Selection.read(project, request.GET)
    review, as_trained = selection.review, selection.chosen.get("show") == "doubted"
    found = show_cases(project, review, np.flatnonzero(review.among([item_id])), as_trained=as_trained)
    if not found:
        raise Http404
    listed = review.frozen.item_ids[selection.rows].tolist()
    place = listed.index(item_id) + 1 if item_id in listed else 0
    return _page(
        request,
        "case",
        selection,
        case=found[0],
        place=place,
        count=len(listed),
        previous=listed[place - 2] if place > 1 else None,
        following=listed[place] if place < len(listed) else None,
        list_name={"doubted": "mislabelled", "fixed": "compare-runs", "broke": "compare-runs"}.get(
            selection.chosen.get("show", ""), "error-list"
        ),
        judgments=found[0].item.judgments.current().select_related("annotator").order_by("annotator__name"),
        **_tags(project, found[0].item),
    )


def _tags(project: Project, item: Item) -> dict[str, Any]:
    tagged = set(item.cause_tags.values_list("cause", flat=True))
    keyed = zip(causes.KEYS, causes.causes_of(project), strict=False)
    return {"item": item, "tags": [(key, cause, cause in tagged) for key, cause in keyed]}


@for_members(Role.ADJUDICATOR)
@require_POST
def tag(request: MemberRequest, project: Project, item_id: int) -> HttpResponse:
    item, problem = get_object_or_404(project.items, pk=item_id), None
    try:
        is_on = "off" not in request.POST
        causes.set_tag(project, item, request.POST.get("on" if is_on else "off", "").replace("\0", ""), is_on=is_on)
    except UserError as error:
        problem = error
    return render(request, "errors/tags.html", {"problem": problem, **_tags(project, item)})


@for_members(Role.ADJUDICATOR)
def similar(request: MemberRequest, project: Project, model_id: int, item_id: int) -> HttpResponse:
    held_out = get_object_or_404(HeldOut, model__in=project.models.visible(), model_id=model_id, item_id=item_id)
    return render(
        request, "errors/similar.html", {"similar": similar_training_items(held_out), "model": held_out.model}
    )


@for_members(Role.ADJUDICATOR)
def chart(request: MemberRequest, project: Project, name: str) -> HttpResponse:
    review = Selection.read(project, request.GET).review
    if name == "calibration" and review.frozen.scored.any():
        svg = charts.calibration_chart(review)
    elif name == "causes":
        svg = charts.causes_chart(project, review)
    elif name == "learning-curve":
        svg = charts.curve_chart(get_object_or_404(LearningCurve, model=review.subject.model))
    else:
        raise Http404
    return chart_response(request, svg, name)


@for_members(Role.ADJUDICATOR)
def table(request: MemberRequest, project: Project, name: str) -> HttpResponseBase:
    summary = Summary(project, Selection.read(project, request.GET).review)
    if name not in TABLES or not summary.scores:
        raise Http404
    return attachment(csv_lines(TABLES[name](summary)), f"{project.slug}-{name}.csv")


@for_members(Role.OWNER)
@require_POST
def draw_curve(request: MemberRequest, project: Project) -> HttpResponse:
    subject = Selection.read(project, request.GET).review.subject
    back = f"{reverse('errors', args=[project.slug])}?of={subject.key}#more-labels"
    title = "Drawing a learning curve"
    job = running.start(learning_curve.draw_curve, project.pk, title, next_url=back, model_id=subject.model.pk)
    return redirect("job", project.slug, job.pk)
