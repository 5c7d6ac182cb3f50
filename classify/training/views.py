"""The Models page, and each model's own."""

from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotate.access import MemberRequest, for_members
from annotate.labels import SENTIMENTS
from annotate.models import Project, Role
from classify.training import starting, transfer
from classify.training.describing import is_fitted, methods
from classify.training.forms import CheckpointForm, TrainForm, UploadForm
from classify.training.overview import last_training, overview
from classify.training.predicting import language_warning
from jobs.errors import UserError


@for_members(Role.ADJUDICATOR, to_change=Role.OWNER)
def models(request: MemberRequest, project: Project, posted: str = "train") -> HttpResponse:
    makers: dict[str, Callable[..., TrainForm | CheckpointForm | UploadForm]] = {
        "train": partial(TrainForm, last=last_training(project)),
        "checkpoint": CheckpointForm,
        "upload": UploadForm,
    }
    forms = {name: make() for name, make in makers.items()}
    if request.method == "POST":
        forms[posted] = form = makers[posted](request.POST, request.FILES)
        if form.is_valid():
            try:
                form.start(project)
                return redirect("models", project.slug)
            except UserError as error:
                form.add_error(None, str(error))
    shown = overview(project)
    forms["checkpoint"].initial = shown.refused_checkpoint
    return render(request, "models/models.html", {"forms": forms, "overview": shown})


@for_members(Role.OWNER)
@require_POST
def compare(request: MemberRequest, project: Project) -> HttpResponse:
    starting.start_comparing(project)
    return redirect("models", project.slug)


@for_members(Role.OWNER)
def download(request: MemberRequest, project: Project, model_id: int) -> HttpResponseBase:
    shown = get_object_or_404(project.models.visible(), pk=model_id)
    try:
        return FileResponse(transfer.download(shown), as_attachment=True, filename=transfer.file_name(shown))
    except UserError as error:
        messages.error(request, str(error))
        return redirect("model", project.slug, shown.pk)


@for_members(Role.ADJUDICATOR)
def model(request: MemberRequest, project: Project, model_id: int) -> HttpResponse:
    shown = get_object_or_404(project.models.visible(), pk=model_id)
    # PostgreSQL does not keep the order of a JSON object's keys.
    classes = [(label, shown.scores.get("classes", {}).get(label)) for label in SENTIMENTS]
    warning = language_warning(project, shown.encoder)
    about = {"methods": methods(shown), "is_fitted": is_fitted(shown), "classes": classes, "other_language": warning}
    return render(request, "models/model.html", {"model": shown, "file_name": transfer.file_name(shown), **about})


@for_members(Role.OWNER)
@require_POST
def delete_model(request: MemberRequest, project: Project, model_id: int) -> HttpResponse:
    shown = get_object_or_404(project.models.visible(), pk=model_id)
    try:
        starting.start_deleting(shown)
        messages.success(request, f"{shown} and its runs were deleted.")
    except UserError as error:
        messages.error(request, str(error))
    return redirect("models", project.slug)
