"""An uploaded file is kept only until it is imported."""

import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO
from urllib.parse import unquote_to_bytes

from django.core.files import File
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile

from annotate.models import Import, Project
from annotate.readers import x_archive
from annotate.readers.reading import printable, unpacking
from annotate.readers.record import FileError
from annotate.storage import project_path
from jobs.errors import UserError


def store_upload(project: Project, upload: UploadedFile) -> Import:
    """Of an X archive, only the posts are stored."""
    source = project.imports.create(file_name=printable(upload.name or "upload"))
    try:
        with TemporaryFile() as reduced, naming(source), unpacking():
            kept: File = upload
            if zipfile.is_zipfile(upload) and x_archive.is_archive(archive := zipfile.ZipFile(upload)):
                x_archive.copy_without_private_data(archive, reduced)
                kept = File(reduced)
            default_storage.save(_path(source), kept)
    except BaseException:
        discard(source)
        raise
    source.size = default_storage.size(_path(source))
    source.save(update_fields=["size"])
    return source


@contextmanager
def opened(source: Import) -> Iterator[IO[bytes]]:
    path = Path(os.fsdecode(unquote_to_bytes(source.local_path)))
    if not (path.is_file() and path.stat().st_size == source.size if source.local_path else _is_stored(source)):
        raise UserError(f"{source.file_name} has gone, or has changed since its import began.")
    with path.open("rb") if source.local_path else default_storage.open(_path(source)) as file:
        yield file


@contextmanager
def naming(source: Import) -> Iterator[None]:
    try:
        yield
    except FileError as error:
        raise UserError(f"{source.file_name}: {printable(str(error))}") from error


def delete_upload(source: Import) -> None:
    default_storage.delete(_path(source))


def discard(source: Import) -> None:
    delete_upload(source)
    source.delete()


def _is_stored(source: Import) -> bool:
    return default_storage.exists(_path(source))


def _path(source: Import) -> str:
    return project_path(source.project_id, "uploads", source.pk)
