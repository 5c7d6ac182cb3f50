"""Download a model, and upload it to a project of this or another installation."""

from tempfile import TemporaryFile
from typing import IO, Any
from uuid import uuid4

import orjson
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile

from annotate.models import Project
from annotate.storage import project_path, write_bytes
from classify import model_file
from classify.evaluation.folds import FOLDS
from classify.models import UPLOADED, Model
from classify.training import stored
from classify.training.borrowing import score_here
from classify.training.describing import methods
from classify.training.kinds import KINDS
from classify.training.publishing import discard_drafts, drafting
from classify.training.train import finish, summary
from jobs.progress import Progress

TITLE = "Adding a model"


def file_name(model: Model) -> str:
    return f"{model.project.slug}-model-{model.number}.zip"


def download(model: Model) -> IO[bytes]:
    about = {"kind": model.kind, "project": model.borrowed_from or model.project.name, "seed": model.seed}
    about |= {"methods": methods(model), "card": model.card, "basis": model.basis, "scores": model.scores}
    stream = TemporaryFile()  # noqa: SIM115 - the response closes it
    model_file.write(stream, about, ((name, stored.read_file(model, name)) for name in stored.file_names(model)))
    stream.seek(0)
    return stream


def store_upload(project: Project, upload: UploadedFile) -> str:
    """Returns its key. A file that is no model at all is refused at once."""
    with model_file.opened(upload, upload.name or "The file"):
        pass
    default_storage.save(_path(project.pk, key := uuid4().hex), upload)
    return key


def add_upload(progress: Progress, *, project_id: int, key: str, name: str) -> dict[str, Any]:
    project = Project.objects.get(pk=project_id)
    try:
        with drafting(progress):
            if not (model := project.models.visible().filter(job_id=progress.job.pk).first()):
                discard_drafts(progress)
                progress.report("Reading the model")
                model = _unpack(project, key, name, progress)
                finish(model, score_here(model, progress), progress)
    except Exception as error:
        if not progress.waits_out(error):
            default_storage.delete(_path(project_id, key))
        raise
    default_storage.delete(_path(project_id, key))
    return summary(model)


def _unpack(project: Project, key: str, name: str, progress: Progress) -> Model:
    with default_storage.open(_path(project.pk, key)) as file, model_file.opened(file, name) as (about, archive):
        card, lender = dict(about["card"]) | {UPLOADED: name}, str(about["project"])
        model = Model(project=project, kind=about["kind"], seed=about["seed"], card=card, borrowed_from=lender)
        if not _is_sound(model):
            raise ValueError("The card is not one that training writes.")
        files = {each: archive.read(each) for each in stored.file_names(model)}
        # All that pages will read is read once now.
        methods(model)
        if not set(stored.read_groups(files[stored.GROUPS]).values()) <= set(stored.folds_of(model)):
            raise ValueError("A group is in no fold.")
        for fold in stored.folds_of(model):
            KINDS[stored.kind_of(model, fold)].load_class().from_bytes(files[stored.file_name(fold)])
    model.job_id = progress.job.pk
    model.save()
    for each, content in files.items():
        write_bytes(f"{model.folder}/{each}", content)
    return model


def _is_sound(model: Model) -> bool:
    card = model.card
    counts = [model.seed, card["folds"], card["trained_on"], card["kept_for_test"], card["other_language"]]
    return (
        all(
            type(count) is int and 0 <= count < 2**32
            for count in (*counts, *card["labels"].values(), *card["left_out"].values())
        )
        and 2 <= card["folds"] <= FOLDS
        and bool(model.borrowed_from)
        and isinstance(card["settings"], dict)
        # PostgreSQL stores no such character.
        and b"\\u0000" not in orjson.dumps([card, model.borrowed_from])
    )


def _path(project_id: int, key: str) -> str:
    return project_path(project_id, "model-uploads", key)
