"""The word model's pages: one each under Models, Errors and Results."""

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db.models import Exists, OuterRef, Prefetch, Subquery
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotate.access import MemberRequest, for_members
from annotate.models import Item, Project, Role
from annotate.paging import page_by_key
from classify.training.forms import LexiconAndSeedForm
from classify.training.predicting import language_warning
from classify.words import stored
from classify.words.marked import marked_count
from classify.words.models import FoundWords, WordModel, WordTotal
from classify.words.scoring import KINDS, by_kind
from classify.words.starting import start_finding, start_training
from jobs.errors import UserError
from jobs.models import Job


class ErrorFilter(forms.Form):
    error = forms.ChoiceField(required=False, choices=[("missed", "Missed words"), ("extra", "Extra words")])
    part = forms.ChoiceField(required=False, choices=KINDS.items())


class WordFilter(forms.Form):
    word = forms.CharField(max_length=500)


@for_members(Role.ADJUDICATOR, to_change=Role.OWNER)
def word_model(request: MemberRequest, project: Project) -> HttpResponse:
    form = LexiconAndSeedForm(request.POST, request.FILES) if request.method == "POST" else LexiconAndSeedForm()
    if form.is_valid():
        try:
            start_training(project, form.cleaned_data["seed"] or 0, form.cleaned_data["lexicon"])
            return redirect("word-model", project.slug)
        except UserError as error:
            form.add_error(None, str(error))
    model = project.word_models.visible().first()
    job = Job.objects.filter(project_id=project.pk, function__startswith="classify.words.").order_by("pk").last()
    context = {
        "form": form,
        "model": model,
        "parts": by_kind(model.scores) if model else [],
        "marked": marked_count(project),
        "unread": _unread(project, model),
        "job": job if job and (not job.is_finished or job.state == Job.State.FAILED) else None,
        "other_language": language_warning(project),
    }
    return render(request, "words/model.html", context)


@for_members(Role.OWNER)
@require_POST
def find(request: MemberRequest, project: Project) -> HttpResponse:
    try:
        start_finding(project)
    except UserError as error:
        messages.error(request, str(error))
    return redirect("word-model", project.slug)


@for_members(Role.OWNER)
@require_POST
def delete(request: MemberRequest, project: Project) -> HttpResponse:
    stored.remove_all(project)
    messages.success(request, "The word model and the words that it found were deleted.")
    return redirect("word-model", project.slug)


@for_members(Role.ADJUDICATOR)
def errors(request: MemberRequest, project: Project) -> HttpResponse:
    chosen = ErrorFilter(request.GET)
    if not chosen.is_valid():
        raise BadRequest(f"An error is missed or extra, and a part of speech is one of: {', '.join(KINDS)}.")
    model = project.word_models.visible().first()
    context: dict[str, object] = {"model": model, "filters": chosen}
    if model:
        rows = model.errors.filter(kinds__contains="{error}-{part}".format(**chosen.cleaned_data))
        first_item = Item.objects.filter(tweet=OuterRef("tweet")).order_by("pk").values("pk")[:1]
        shown = rows.select_related("tweet").annotate(item_id=Subquery(first_item))
        page = page_by_key(shown, request.GET, ("-count", "-pk"))
        context |= {"page": page, "count": rows.count()}
    return render(request, "words/errors.html", context)


@for_members(Role.ADJUDICATOR)
def by_target(request: MemberRequest, project: Project) -> HttpResponse:
    model = project.word_models.applied()
    totals = WordTotal.objects.filter(model=model).order_by("pk")
    targets = project.targets.filter(Exists(totals.filter(target=OuterRef("pk"))))
    page = page_by_key(
        targets.prefetch_related(Prefetch("word_totals", totals)), request.GET, ("-item_count", "pk"), 20
    )
    return render(request, "words/targets.html", {"model": model, "page": page, "unread": _unread(project, model)})


@for_members(Role.ADJUDICATOR)
def tweets(request: MemberRequest, project: Project, target_id: int) -> HttpResponse:
    target, chosen = get_object_or_404(project.targets, pk=target_id), WordFilter(request.GET)
    if not chosen.is_valid():
        raise BadRequest("The address needs one word to look for.")
    word, model = chosen.cleaned_data["word"].lower(), project.word_models.applied()
    found = FoundWords.objects.filter(model=model, tweet=OuterRef("tweet"), keys__contains=f" {word} ")
    page = page_by_key(target.items.filter(Exists(found)).select_related("tweet"), request.GET)
    return render(request, "words/tweets.html", {"target": target, "word": word, "page": page})


def _unread(project: Project, model: WordModel | None) -> int:
    return project.tweet_count - model.tweet_count if model else 0
