"""A model or run is a draft until one UPDATE shows it. Whatever is hidden, and no job's draft, is swept away."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotate.bulk import CHUNK
from annotate.models import Numbering, Project
from annotate.storage import delete_folder
from classify.models import UPLOADED, Model, Run
from classify.training import answer_cache
from jobs import running
from jobs.models import Job
from jobs.progress import Progress

# Classifications, each a text run and what derives from it. Three of a million items take about a gigabyte.
RUNS_KEPT = 3
# A command that was killed is resumed only by a worker, which some installations never start.
ABANDONED = timedelta(days=1)


@contextmanager
def drafting(progress: Progress) -> Iterator[None]:
    """If the job is cancelled or fails, nothing is left of what it has not published."""
    try:
        yield
    except (Exception, KeyboardInterrupt) as error:
        if not progress.waits_out(error) and progress.own_row().exists():  # Or the drafts are another attempt's.
            discard_drafts(progress)
        raise


def discard_drafts(progress: Progress) -> None:
    for table in (Run, Model):
        table.objects.filter(job_id=progress.job.pk, is_visible=False).update(job_id=None)
    sweep(progress.job.project_id)


def publish_model(model: Model) -> None:
    _show(Model, model.project_id, [model.pk])
    model.refresh_from_db()


def publish(*runs: Run) -> None:
    """Show a text run and what derives from it, with their model if it was borrowed for them. Old runs make way."""
    project = runs[0].project
    with transaction.atomic():
        _show(Model, project.pk, [runs[0].model_id])
        _show(Run, project.pk, [run.pk for run in runs])
    for run in runs:
        run.refresh_from_db()
    kept = list(project.runs.visible().order_by("-number").values_list("number", flat=True).distinct()[:RUNS_KEPT])
    project.runs.visible().filter(number__lt=kept[-1]).update(is_visible=False, job_id=None)
    unused = project.models.visible().exclude(borrowed_from="").exclude(runs__is_visible=True)
    unused.exclude(card__has_key=UPLOADED).update(is_visible=False, job_id=None)
    sweep(project.pk)
    answer_cache.forget(project.models.visible().exclude(pk=runs[0].model_id))


@transaction.atomic
def _show(table: type[Model] | type[Run], project_id: int, ids: list[int]) -> None:
    Project.objects.select_for_update(no_key=True).get(pk=project_id)
    drafts = table.objects.filter(pk__in=ids, is_visible=False, job_id__isnull=False)
    if drafts.exists():
        number = Numbering.take_next(project_id, "model" if table is Model else "run")
        drafts.update(is_visible=True, number=number, created_at=timezone.now())


@transaction.atomic
def delete_model(model: Model) -> None:
    """The model and its runs are gone at once, and a job removes their rows and files."""
    model.runs.update(is_visible=False, job_id=None)
    Model.objects.filter(pk=model.pk).update(is_visible=False, job_id=None)
    running.start(sweep_job, model.project_id, f"Deleting {model}", model_id=model.pk)


def sweep(project_id: int) -> None:
    at_work = Job.objects.unfinished().filter(heartbeat_at__gt=timezone.now() - ABANDONED).values("pk")
    hidden: dict[str, Any] = {"project_id": project_id, "is_visible": False}
    for run in Run.objects.filter(**hidden).exclude(job_id__in=at_work).order_by("-pk"):
        # In parts, since one statement would hold SQLite's write lock for as long as a million rows take.
        while run.predictions.filter(pk__in=run.predictions.order_by("item_id").values("pk")[:CHUNK]).delete()[0]:
            pass
        delete_folder(run.folder)
        run.delete()
    for model in Model.objects.filter(**hidden, runs=None).exclude(job_id__in=at_work):
        delete_folder(model.folder)
        model.delete()


def sweep_job(progress: Progress, *, model_id: int) -> dict[str, Any]:
    """The id keeps this job apart from an earlier one, which may already be past the model."""
    progress.report("Deleting")
    sweep(progress.job.project_id)
    return {}
