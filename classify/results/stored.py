"""Keep each run's arrays, and each typed target's, in the shared storage. Any of it can be made again."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from tempfile import TemporaryFile
from typing import Any

import orjson
from django.core.files import File
from django.core.files.storage import default_storage
from django.db.models import TextField
from django.db.models.functions import Cast

from annotate.bulk import CHUNK
from annotate.models import Project
from annotate.storage import delete_folder, project_path, write_bytes
from classify.models import Run
from classify.results.classified import Classified, Row, pack
from jobs.errors import UserError
from jobs.progress import Progress

WHOLE = ".whole"
TITLE = "Counting the predictions"


def _root(project: Project) -> str:
    return project_path(project.pk, "results")


def _corpus(project: Project) -> str:
    """Changes when tweets or items come or go."""
    return f"{project.tweet_count}-{project.item_count}"


def _listed(folder: str) -> tuple[list[str], list[str]]:
    with suppress(FileNotFoundError):
        return default_storage.listdir(folder)
    return [], []


def load(project: Project, name: str) -> Classified | None:
    folder = f"{_root(project)}/{_corpus(project)}/{name}"
    whole = sorted(file.removesuffix(WHOLE) for file in _listed(folder)[1] if file.endswith(WHOLE))
    return _read(f"{folder}/{whole[0]}") if whole else None


@lru_cache(maxsize=4)
def _read(path: str) -> Classified:
    return Classified(partial(default_storage.open, path))


def save(project: Project, name: str, rows: Iterable[Row]) -> None:
    # A name of its own and then a marker, so that nobody reads a file that is still being written.
    path = f"{_root(project)}/{_corpus(project)}/{name}/{secrets.token_hex(8)}.npz"
    with TemporaryFile() as file:
        pack(rows, file)
        default_storage.save(path, File(file))
    write_bytes(path + WHOLE, b"")


def forget(project: Project) -> None:
    """After an erasure, since the arrays hold the values of meta columns."""
    delete_folder(_root(project))


def run_name(run: Run) -> str:
    return f"run-{run.pk}"


def count_run(progress: Progress | None, *, run_id: int) -> dict[str, Any]:
    """A job: read a run's predictions into arrays, unless that is done, and drop those that are out of date."""
    run = Run.objects.select_related("project").filter(pk=run_id).first()
    if run is None:
        raise UserError("This run has been deleted.")
    project = run.project
    if load(project, run_name(run)) is None:
        save(project, run_name(run), _rows(run, progress))
    project.refresh_from_db()
    current = f"{_root(project)}/{_corpus(project)}"
    for corpus in set(_listed(_root(project))[0]) - {_corpus(project)}:
        delete_folder(f"{_root(project)}/{corpus}")
    for name in _listed(current)[0]:
        if name.startswith("run-") and name != run_name(run):
            delete_folder(f"{current}/{name}")
    return {}


def _rows(run: Run, progress: Progress | None) -> Iterator[Row]:
    predictions = run.predictions.order_by("item_id").values_list(
        *("item_id", "item__tweet_id", "target_id"),
        *("item__tweet__group_key", "item__tweet__is_retweet", "item__tweet__created_at"),
        Cast("item__tweet__meta", TextField()),  # orjson reads it several times as fast.
        *("p_positive", "p_neutral", "p_negative"),
    )
    after = done = 0
    while chunk := list(predictions.filter(item_id__gt=after)[:CHUNK]):
        if progress:
            progress.report(TITLE, done, run.item_count)
        for row in chunk:
            yield Row._make((*row[:6], orjson.loads(row[6]), row[7:]))
        after, done = chunk[-1][0], done + len(chunk)
