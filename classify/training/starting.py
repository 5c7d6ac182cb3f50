"""Hand work on models to a worker, for the Models page and the API alike."""

from typing import Any

from django.core.files.uploadedfile import UploadedFile

from annotate.models import Project
from classify.models import CHECKPOINT, Model
from classify.networks.hub import located
from classify.training import comparing, publishing, train, transfer
from classify.training.lexicons import store_uploaded_lexicon
from classify.training.overview import model_jobs
from jobs import running
from jobs.errors import UserError
from jobs.models import Job

LONGEST_NAME = 500


def start_training(project: Project, kind: str, seed: int, encoder: str = "", lexicon: UploadedFile | str = "") -> Job:
    """`lexicon` is a new file, or the key of a stored one."""
    train.trainable_data(project, kind)
    key = lexicon if isinstance(lexicon, str) else store_uploaded_lexicon(project, lexicon)
    arguments: dict[str, Any] = {
        "project_id": project.pk,
        "kind": kind,
        "seed": seed,
        "settings": {"encoder": located(encoder)},
        "lexicon": key,
    }
    return running.start(train.train, project.pk, train.TITLE, **arguments)


def start_checkpoint(project: Project, checkpoint: str, classes: str = "") -> Job:
    arguments: dict[str, Any] = {
        "project_id": project.pk,
        "kind": CHECKPOINT,
        "settings": {"checkpoint": located(checkpoint), "classes": classes},
    }
    return running.start(train.train, project.pk, transfer.TITLE, **arguments)


def start_upload(project: Project, file: UploadedFile) -> Job:
    arguments: dict[str, Any] = {
        "project_id": project.pk,
        "key": transfer.store_upload(project, file),
        "name": file.name,
    }
    return running.start(transfer.add_upload, project.pk, transfer.TITLE, **arguments)


def start_comparing(project: Project) -> Job:
    return running.start(comparing.compare_models, project.pk, comparing.TITLE, project_id=project.pk)


def start_deleting(model: Model) -> None:
    if model_jobs(model.project).unfinished().exists():
        raise UserError(f"{model} cannot be deleted while a model is being trained or run.")
    publishing.delete_model(model)
