"""The Results pages. Each reads the same query string, which classify.results.selection describes."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotate.access import MemberRequest, View, for_members
from annotate.agreement.report import download
from annotate.charts import chart_response
from annotate.corpus.search import MAX_QUERY_LENGTH
from annotate.files.writers import attachment, csv_lines
from annotate.labelling.batches import MAX_SIZE, draw_random
from annotate.models import Project, Role
from annotate.paging import PAGE_SIZE
from annotate.sampling import BY_TARGET
from classify.in_use import model_behind_results, newest_run
from classify.models import Run
from classify.results import opening, tables, tweets
from classify.results.breakdown import Breakdown
from classify.results.charts import GROUPS_DRAWN, have_intervals, shares_chart
from classify.results.needs import needs_of
from classify.results.report import study_report
from classify.results.selection import Selection, selection_in
from jobs.errors import UserError

PERIODS_LISTED = 200


def results_view(view: Callable[[MemberRequest, Project, Run | None, Selection], HttpResponseBase]) -> View:
    """Gives a view the newest run and the selection, and shows what to do where there are no results yet."""

    @for_members(Role.ADJUDICATOR)
    @wraps(view)
    def opened(request: MemberRequest, project: Project) -> HttpResponseBase:
        selection, run = selection_in(request.GET), newest_run(project)
        try:
            return view(request, project, run, selection)
        except opening.NotReady as reason:
            context = {"job": reason.job, "selection": selection, "model": model_behind_results(project, run)}
            return render(request, "results/not_ready.html", context)
        except opening.NoMention:
            return render(request, "results/no_mention.html", {"selection": selection})
        except UserError as error:
            raise BadRequest(str(error)) from error

    return opened


def _breakdown(project: Project, run: Run | None, selection: Selection) -> Breakdown:
    return (opening.one_target if selection.is_one_target else opening.all_targets)(project, run, selection)


def _table(breakdown: Breakdown, run: Run | None, selection: Selection) -> dict[str, Any]:
    part, pager = selection.page_of(len(breakdown.names), PERIODS_LISTED if breakdown.is_timeline else PAGE_SIZE)
    groups = breakdown.groups(part)
    return {
        "run": run,
        "selection": selection,
        "breakdown": breakdown,
        "groups": groups,
        "has_intervals": have_intervals(groups),
        "page": pager,
        "links": selection.links,
        "groups_drawn": GROUPS_DRAWN,
        "comparison": breakdown.compare(selection.first, selection.second) if selection.is_pair else None,
    }


@results_view
def overview(request: MemberRequest, project: Project, run: Run | None, selection: Selection) -> HttpResponse:
    selection = replace(selection, target=None, typed="", by="")
    context = _table(opening.all_targets(project, run, selection), run, selection)
    context |= {"needs": needs_of(context["groups"]), "staleness": opening.staleness(project, run)}
    return render(request, "results/overview.html", context)


@results_view
def target(request: MemberRequest, project: Project, run: Run | None, selection: Selection) -> HttpResponse:
    shown = opening.one_target(project, run, selection)
    context = _table(shown, run, selection)
    context["chosen_name"] = shown.name_of(selection.group) if selection.group else ""
    if not selection.typed:
        context["needs"] = needs_of([replace(shown.whole, key=str(shown.target_id))])
        context["staleness"] = opening.staleness(project, run)
    return render(request, "results/target.html", context)


@results_view
def typical(request: MemberRequest, project: Project, run: Run | None, selection: Selection) -> HttpResponse:
    columns = tweets.typical(project, opening.one_target(project, run, selection), selection)
    return render(request, "results/typical.html", {"columns": columns})


@results_view
def tweet_list(request: MemberRequest, project: Project, run: Run | None, selection: Selection) -> HttpResponse:
    shown = opening.one_target(project, run, selection)
    listing = tweets.listing(project, shown, selection)
    context = {"selection": selection, "breakdown": shown, "listing": listing, "page": listing.pager}
    return render(request, "results/tweets.html", context | {"chosen_name": shown.names.get(selection.group, "")})


@results_view
def chart(request: MemberRequest, project: Project, run: Run | None, selection: Selection) -> HttpResponse:
    breakdown = _breakdown(project, run, selection)
    groups = _table(breakdown, run, selection)["groups"]
    svg = shares_chart(groups, is_timeline=breakdown.is_timeline, is_narrow="narrow" in request.GET)
    return chart_response(request, svg, f"{project.slug}-shares")


@results_view
def table(request: MemberRequest, project: Project, run: Run | None, selection: Selection) -> HttpResponseBase:
    breakdown = _breakdown(project, run, selection)
    if selection.is_pair:
        name, rows = "difference", tables.comparison_table(breakdown.compare(selection.first, selection.second))
    else:
        name, rows = "shares", tables.shares_table(breakdown)
    return attachment(csv_lines(rows), f"{project.slug}-{name}.csv")


@results_view
def report(request: MemberRequest, project: Project, run: Run | None, selection: Selection) -> HttpResponse:
    return download(study_report(project, run, selection), f"{project.slug}-report.html")


class _FindForm(forms.Form):
    typed = forms.CharField(max_length=MAX_QUERY_LENGTH)


@for_members(Role.ADJUDICATOR)
@require_POST
def find(request: MemberRequest, project: Project) -> HttpResponse:
    form = _FindForm(request.POST)
    try:
        if not form.is_valid():
            raise UserError(f"Type the name of a target, in at most {MAX_QUERY_LENGTH} characters.")
        query = opening.find_typed(project, form.cleaned_data["typed"])
    except UserError as error:
        messages.error(request, str(error))
        return redirect("results", project.slug)
    return redirect(reverse("results-target", args=[project.slug], query=query))


class _DrawForm(forms.Form):
    size = forms.IntegerField(min_value=1, max_value=MAX_SIZE)

    def __init__(self, project: Project, data: Any) -> None:
        super().__init__(data)
        self.fields["target"] = forms.TypedMultipleChoiceField(
            coerce=int, choices=project.targets.values_list("pk", "name"), required=False
        )


@for_members(Role.OWNER)
@require_POST
def draw(request: MemberRequest, project: Project) -> HttpResponse:
    form = _DrawForm(project, request.POST)
    try:
        if not form.is_valid():
            raise UserError(f"A sample needs a size from 1 to {MAX_SIZE:,}, and targets of this project.")
        target_ids = form.cleaned_data["target"]
        size = form.cleaned_data["size"]
        batch = draw_random(project, size, target_ids=target_ids, stratify_by=BY_TARGET if target_ids else "")
    except UserError as error:
        messages.error(request, str(error))
        return redirect("results", project.slug)
    messages.success(request, f"“{batch.name}” is drawn. The shares follow its labels as they come in.")
    return redirect("label", project.slug)
