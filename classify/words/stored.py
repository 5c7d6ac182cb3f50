"""A word model's file, and the removal of models that are no longer wanted."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from django.db import transaction

from annotate.bulk import CHUNK
from annotate.models import Project
from annotate.storage import delete_folder, read_bytes, write_bytes
from classify.words.models import WordModel
from jobs import running
from jobs.errors import UserError
from jobs.models import Job
from jobs.progress import Progress

if TYPE_CHECKING:
    from classify.words.finder import Finder


def save(model: WordModel, content: bytes) -> None:
    write_bytes(f"{model.folder}/finder.npz", content)


def read(model: WordModel) -> bytes:
    try:
        return read_bytes(f"{model.folder}/finder.npz")
    except FileNotFoundError as error:
        raise UserError("The word model's file is missing from the data folder. Train it again.") from error


def load(model: WordModel) -> Finder:
    return _load(model, model.created_at)


@lru_cache(maxsize=1)
def _load(model: WordModel, created_at: object) -> Finder:
    from classify.words.finder import Finder

    return Finder.from_bytes(read(model))


@contextmanager
def tidying(progress: Progress) -> Iterator[None]:
    """Unless the job is to resume, sweep away its drafts and the models that it has replaced."""
    try:
        yield
    except (Exception, KeyboardInterrupt) as error:
        if not progress.waits_out(error) and progress.own_row().exists():
            sweep(progress)
        raise
    sweep(progress)


def sweep(progress: Progress) -> dict[str, Any]:
    others_at_work = Job.objects.unfinished().exclude(pk=progress.job.pk).values("pk")
    models = WordModel.objects.filter(project_id=progress.job.project_id)
    with transaction.atomic():
        newest = models.visible().values("pk")[:1]
        idle = models.exclude(job_id__in=others_at_work)
        idle.filter(is_applied=False).exclude(pk__in=newest).update(is_visible=False)
        unwanted = list(idle.filter(is_visible=False))
    for model in unwanted:
        # In parts, so that SQLite's write lock is never held for long.
        while model.found.filter(pk__in=model.found.values("pk")[:CHUNK]).delete()[0]:
            pass
        delete_folder(model.folder)
        model.delete()
    return {}


@transaction.atomic
def remove_all(project: Project) -> None:
    project.word_models.update(is_visible=False)
    running.start(sweep, project.pk, "Deleting the word model")
