from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render

from annotate.access import MemberRequest, for_members
from annotate.agreement import listing
from annotate.agreement.charts import CHARTS
from annotate.agreement.heat_map import BLOCK, confusion_grid, kappa_grid
from annotate.agreement.report import agreement_report, download
from annotate.agreement.selection import Selection
from annotate.agreement.study import PEOPLE_ORDERS, Study
from annotate.charts import chart_response
from annotate.models import Project, Role
from annotate.query_strings import read_query
from annotate.statistics import pairs
from annotate.statistics.people import alpha_without, with_consensus

PEOPLE_PER_PAGE = 200


def _study(request: MemberRequest, project: Project) -> Study:
    return Study(project, Selection.from_query(project, request.GET))


def _page(request: MemberRequest, study: Study, name: str, context: dict[str, Any]) -> HttpResponse:
    return render(request, f"agreement/{name}.html", {"study": study, "selection": study.selection, **context})


@for_members(Role.ADJUDICATOR)
def overview(request: MemberRequest, project: Project) -> HttpResponse:
    study = _study(request, project)
    busiest = sorted(study.annotators[:BLOCK], key=str)
    context = {
        "grid": kappa_grid(study.answers, busiest, busiest),
        "people": study.people_by("influence")[:BLOCK],
        "has_marks": project.marks.exists(),
    }
    return _page(request, study, "overview", context)


@for_members(Role.ADJUDICATOR)
def people(request: MemberRequest, project: Project) -> HttpResponse:
    study = _study(request, project)
    order = read_query(request.GET, order=forms.ChoiceField(choices=PEOPLE_ORDERS))["order"] or "influence"
    blocks = Paginator(study.annotators, BLOCK)
    down, across = (blocks.get_page(request.GET.get(side)) for side in ("down", "across"))
    context = {
        "order": order,
        "orders": PEOPLE_ORDERS.items(),
        "people": Paginator(study.people_by(order), PEOPLE_PER_PAGE).get_page(request.GET.get("page")),
        "grid": kappa_grid(study.answers, list(down), list(across)),
        "down": down,
        "across": across,
    }
    return _page(request, study, "people", context)


@for_members(Role.ADJUDICATOR)
def person(request: MemberRequest, project: Project, annotator_id: int) -> HttpResponse:
    annotator, study = get_object_or_404(project.annotators, pk=annotator_id), _study(request, project)
    context = {
        "annotator": annotator,
        "person": next((row for row in study.people if row.annotator == annotator), None),
        "with_consensus": with_consensus(study.answers, annotator.pk),
        "alpha_without": alpha_without(study.answers, annotator.pk),
        "partners": study.partners(annotator)[:PEOPLE_PER_PAGE],
        **listing.page_of_items(study, listing.person_listing(study, annotator), request.GET),
    }
    return _page(request, study, "person", context)


@for_members(Role.ADJUDICATOR)
def pair(request: MemberRequest, project: Project, first_id: int, second_id: int) -> HttpResponse:
    first = get_object_or_404(project.annotators, pk=first_id)
    second = get_object_or_404(project.annotators.exclude(pk=first_id), pk=second_id)
    study = _study(request, project)
    found = pairs.pair(study.answers, first.pk, second.pk)
    context = {
        "first": first,
        "second": second,
        "pair": found,
        "matrix": confusion_grid(found.confusion),
        **listing.page_of_items(study, listing.pair_listing(study, first, second, request.GET), request.GET),
    }
    return _page(request, study, "pair", context)


@for_members(Role.ADJUDICATOR)
def items(request: MemberRequest, project: Project) -> HttpResponse:
    study = _study(request, project)
    context = listing.page_of_items(study, listing.overall_listing(study, request.GET), request.GET)
    return _page(request, study, "items", context)


@for_members(Role.ADJUDICATOR)
def words(request: MemberRequest, project: Project) -> HttpResponse:
    """The overview fetches these figures apart, as splitting every tweet into words takes longer than all the rest."""
    study = _study(request, project)
    if request.htmx:
        return _page(request, study, "word_figures", {})
    return _page(request, study, "words", listing.page_of_marks(study, request.GET))


@for_members(Role.ADJUDICATOR)
def chart(request: MemberRequest, project: Project, name: str) -> HttpResponse:
    if name not in CHARTS:
        raise Http404
    return chart_response(request, CHARTS[name](_study(request, project)), f"{project.slug}-agreement-{name}")


@for_members(Role.ADJUDICATOR)
def report(request: MemberRequest, project: Project) -> HttpResponse:
    return download(agreement_report(_study(request, project)), f"{project.slug}-agreement.html")
