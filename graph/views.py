from django import forms
from django.core.exceptions import BadRequest
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from annotate.access import MemberRequest, for_members
from annotate.judgments import note_model_shown
from annotate.models import Item, Project, Role, Tweet
from annotate.paging import page_by_key
from classify.in_use import model_in_use
from graph.filters import ChangeFilter
from graph.models import Summary, newest_summary
from graph.overview import overview
from graph.starting import CLASSIFY, start_classifying
from jobs.models import Job


def _newest_or_404(project: Project) -> Summary:
    if summary := newest_summary(project):
        return summary
    raise Http404


def _number(request: MemberRequest, name: str) -> int | None:
    try:
        return forms.IntegerField(required=False, min_value=0, max_value=2**31 - 2).clean(
            (request.POST or request.GET).get(name)
        )
    except forms.ValidationError as error:
        raise BadRequest(f"“{name}” is not valid. {error.messages[0]}") from error


@for_members(Role.ADJUDICATOR)
def graph(request: MemberRequest, project: Project) -> HttpResponse:
    context = {"jobs": Job.objects.unfinished().filter(project_id=project.pk, function=CLASSIFY)}
    summary = newest_summary(project)
    if summary is None:
        state = {"model": model_in_use(project), "has_run": project.runs.visible().exists()}
        return render(request, "graph/empty.html", context | state)
    chosen = ChangeFilter(summary, request.GET)
    page = page_by_key(chosen.changes().select_related("item__tweet", "item__target"), request.GET, size=25)
    note_model_shown(change.item_id for change in page.rows)
    listed = {"summary": summary, "chosen": chosen, "page": page}
    return render(request, "graph/graph.html", context | listed | overview(project, chosen))


@for_members(Role.ADJUDICATOR)
def linked(request: MemberRequest, project: Project) -> HttpResponse:
    from graph.linked import linked_items

    summary = _newest_or_404(project)
    chosen = ChangeFilter(summary, request.GET)
    page = linked_items(summary.run, chosen.families, _number(request, "after") or 0)
    return render(request, "graph/linked.html", {"page": page, "chosen": chosen})


@for_members(Role.ADJUDICATOR)
def item(request: MemberRequest, project: Project, item_id: int) -> HttpResponse:
    item = get_object_or_404(project.items.select_related("tweet"), pk=item_id)
    return _explained(request, project, item.tweet, item.target_id, item)


@for_members(Role.ADJUDICATOR)
def context(request: MemberRequest, project: Project, tweet_id: int, target_id: int) -> HttpResponse:
    target = get_object_or_404(project.targets, pk=target_id)
    return _explained(request, project, get_object_or_404(project.tweets, pk=tweet_id), target.pk, None)


def _explained(
    request: MemberRequest, project: Project, tweet: Tweet, target_id: int, item: Item | None
) -> HttpResponse:
    from graph.explaining import explanation_page

    summary, round_, start = newest_summary(project), _number(request, "round"), _number(request, "start") or 0
    found = summary and explanation_page(
        project, ChangeFilter(summary, request.GET), tweet.pk, target_id, item, round_, start
    )
    if not found:
        return render(request, "graph/unexplained.html", {"tweet": tweet, "item": item, "summary": summary})
    return render(request, "graph/item.html", found)


@for_members(Role.ADJUDICATOR)
def graphml(request: MemberRequest, project: Project) -> HttpResponse:
    from graph.graphml import to_graphml

    content = to_graphml(ChangeFilter(_newest_or_404(project), request.GET))
    disposition = content_disposition_header(True, f"{project.slug}.graphml") or ""
    return HttpResponse(content, content_type="application/graphml+xml", headers={"Content-Disposition": disposition})


@for_members(Role.OWNER)
@require_POST
def classify(request: MemberRequest, project: Project) -> HttpResponse:
    chosen, then = _number(request, "model"), request.POST.get("then", "")
    model = model_in_use(project) if chosen is None else project.models.visible().filter(pk=chosen).first()
    if model is None:
        raise BadRequest("There is no such model to classify with. Train one on the Models page.")
    return redirect("job", project.slug, start_classifying(project, model, then=then).pk)
