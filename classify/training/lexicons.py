"""A lexicon that the user gives is read at once and kept in the storage, where any worker finds it."""

import hashlib
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson
from django.core.files.uploadedfile import UploadedFile

from annotate.models import Project
from annotate.storage import project_path, read_bytes, write_bytes
from classify.linguistics.lexicons import Lexicon, read_lexicon
from jobs.errors import UserError

DEFAULT_NAME = "VADER"
# The General Inquirer's spreadsheet, the largest in use, has 3 MB.
LARGEST_MB = 20


def store_lexicon(project: Project, path: Path, name: str) -> str:
    """Returns its key. Messages call the file by `name`, since an upload's path means nothing to its owner."""
    if path.is_file() and path.stat().st_size > LARGEST_MB * 2**20:
        raise UserError(f"The lexicon {name} is larger than the limit of {LARGEST_MB} MB.")
    try:
        content = orjson.dumps([Path(name).name, read_lexicon(path)])
    except UserError as error:
        raise UserError(str(error).replace(str(path), name)) from error
    key = hashlib.sha256(content).hexdigest()[:16]
    write_bytes(project_path(project.pk, "lexicons", key), content)
    return key


def store_uploaded_lexicon(project: Project, upload: UploadedFile) -> str:
    with TemporaryDirectory() as folder:
        with (path := Path(folder, "lexicon")).open("wb") as file:
            file.writelines(upload.chunks())
        return store_lexicon(project, path, upload.name or "uploaded")


def load_lexicon(project: Project, key: str) -> tuple[str, Lexicon]:
    name, words = orjson.loads(read_bytes(project_path(project.pk, "lexicons", key)))
    return name, words
