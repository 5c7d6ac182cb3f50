"""The Models page, and each model's own."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotate.access import MemberRequest, for_members
from annotate.labels import SENTIMENTS
from annotate.models import Project, Role
from classify.training import publishing, train
from classify.training.describing import methods
from classify.training.lexicons import store_uploaded_lexicon
from classify.training.overview import model_jobs, overview
from classify.training.predicting import language_warning
from jobs import running
from jobs.errors import UserError


class TrainForm(forms.Form):
    lexicon = forms.FileField(
        required=False,
        help_text="In place of VADER's word list: the General Inquirer as CSV, or the MPQA subjectivity clues.",
    )
    seed = forms.IntegerField(
        required=False,
        initial=0,
        min_value=0,
        max_value=train.LARGEST_SEED,
        help_text="The same labels and seed give the same model.",
    )


@for_members(Role.ADJUDICATOR, to_change=Role.OWNER)
def models(request: MemberRequest, project: Project) -> HttpResponse:
    form = TrainForm(request.POST, request.FILES) if request.method == "POST" else TrainForm()
    if form.is_valid():
        try:
            train.trainable_data(project)
            upload = form.cleaned_data["lexicon"]
            lexicon = store_uploaded_lexicon(project, upload) if upload else ""
            seed = form.cleaned_data["seed"] or 0
            running.start(train.train, project.pk, train.TITLE, project_id=project.pk, seed=seed, lexicon=lexicon)
            return redirect("models", project.slug)
        except UserError as error:
            form.add_error(None, str(error))
    return render(request, "models/models.html", {"form": form, "overview": overview(project)})


@for_members(Role.ADJUDICATOR)
def model(request: MemberRequest, project: Project, model_id: int) -> HttpResponse:
    shown = get_object_or_404(project.models.visible(), pk=model_id)
    # PostgreSQL does not keep the order of a JSON object's keys.
    classes = [(label, shown.scores.get("classes", {}).get(label)) for label in SENTIMENTS]
    about = {"methods": methods(shown), "classes": classes, "other_language": language_warning(project)}
    return render(request, "models/model.html", {"model": shown, **about})


@for_members(Role.OWNER)
@require_POST
def delete_model(request: MemberRequest, project: Project, model_id: int) -> HttpResponse:
    shown = get_object_or_404(project.models.visible(), pk=model_id)
    if model_jobs(project).unfinished().exists():
        messages.error(request, f"{shown} cannot be deleted while a model is being trained or run.")
    else:
        publishing.delete_model(shown)
        messages.success(request, f"{shown} and its runs were deleted.")
    return redirect("models", project.slug)
