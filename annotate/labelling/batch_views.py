"""Make batches, follow them and change their plans."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotate.access import MemberRequest, for_members
from annotate.corpus.filters import CorpusFilter
from annotate.labelling import batches as making
from annotate.labelling.batch_forms import NewBatchForm, PlanForm, RandomBatchForm, SearchBatchForm
from annotate.labelling.methods import methods_paragraph
from annotate.labelling.progress import batch_progress
from annotate.labelling.queue import suggested_labels
from annotate.models import Batch, Project, Role
from annotate.paging import COUNTED_AT_ONCE, page_by_key
from jobs.errors import UserError


@for_members(Role.ADJUDICATOR)
def batches(request: MemberRequest, project: Project) -> HttpResponse:
    page = page_by_key(project.batches.all(), request.GET, order=("-pk",), size=20)
    return render(request, "labelling/batches.html", {"page": page, "rows": batch_progress(page.rows)})


@for_members(Role.OWNER)
def new_batch(request: MemberRequest, project: Project) -> HttpResponse:
    search = CorpusFilter(project, request.GET)
    answers = making.answers_to_start_with(project)
    initial: dict[str, object] = {
        "answers": answers,
        "overlap_percent": 0 if search.chosen else making.FIRST_OVERLAP_PERCENT,
        "overlap_answers": answers + 2,
        "check_percent": Batch().check_percent,
    }
    if search.chosen:
        initial["name"] = f"Search: {search.chosen.get('q', 'filtered items')}"[:200]
    else:
        initial |= {name: request.GET[name] for name in ("size", "stratify_by") if name in request.GET}
        initial["targets"] = request.GET.getlist("targets")
    form_class = SearchBatchForm if search.chosen else RandomBatchForm
    form = form_class(project, request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        try:
            return _announce(request, _create(project, form, search))
        except UserError as error:
            form.add_error(None, str(error))
    matches = search.items().count() if search.chosen and project.tweet_count <= COUNTED_AT_ONCE else None
    return render(request, "labelling/new_batch.html", {"form": form, "search": search.chosen, "matches": matches})


@for_members(Role.OWNER)
def item_count(request: MemberRequest, project: Project) -> HttpResponse:
    return render(request, "labelling/matches.html", {"matches": CorpusFilter(project, request.GET).items().count()})


@for_members(Role.OWNER)
@require_POST
def first_sample(request: MemberRequest, project: Project) -> HttpResponse:
    try:
        # A second click finds the batch of the first.
        if not project.batches.filter(source=None).exists():
            making.draw_first_sample(project)
    except UserError as error:
        messages.error(request, str(error))
    return redirect("label", project.slug)


@for_members(Role.ADJUDICATOR, to_change=Role.OWNER)
def batch(request: MemberRequest, project: Project, batch_id: int) -> HttpResponse:
    shown = get_object_or_404(project.batches, pk=batch_id)
    form = PlanForm(request.POST if request.method == "POST" else None, instance=project.batches.get(pk=batch_id))
    if form.is_valid():
        try:
            making.change_plan(form.instance)
            messages.success(request, "The batch is changed.")
            return redirect("batch", project.slug, batch_id)
        except UserError as error:
            form.add_error(None, str(error))
    [progress] = batch_progress([shown])
    context = {
        "batch": shown,
        "progress": progress,
        "form": form,
        "methods": methods_paragraph(progress),
        "page": page_by_key(shown.entries.select_related("item__tweet", "item__target"), request.GET, size=20),
    }
    return render(request, "labelling/batch.html", context)


@for_members(Role.OWNER)
@require_POST
def pause_batch(request: MemberRequest, project: Project, batch_id: int) -> HttpResponse:
    project.batches.filter(pk=batch_id).update(is_open="resume" in request.POST)
    return redirect("batches", project.slug)


@for_members(Role.OWNER)
@require_POST
def delete_batch(request: MemberRequest, project: Project, batch_id: int) -> HttpResponse:
    try:
        making.delete_batch(get_object_or_404(project.batches, pk=batch_id))
    except UserError as error:
        messages.error(request, str(error))
    return redirect("batches", project.slug)


def _create(project: Project, form: NewBatchForm, search: CorpusFilter) -> Batch:
    fields = dict(form.cleaned_data)
    if search.chosen:
        return making.batch_of_search(project, search.items(), **fields)
    return making.draw_random(project, target_ids=fields.pop("targets"), **fields)


def _announce(request: MemberRequest, made: Batch) -> HttpResponse:
    waiting = list(made.entries.filter(missing__gt=0).values_list("item_id", flat=True)[:100])
    if not waiting:
        messages.warning(request, "These items already have enough answers. Raise the answers per item to get more.")
    elif made.shows_suggestions and not suggested_labels(made.project, waiting):
        messages.warning(request, "No model has classified these items, so there is no suggestion to show yet.")
    return redirect("batch", made.project.slug, made.pk)
