import os
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from uuid import uuid4

from django.core.files.base import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.utils import timezone

from annotate.storage import files_under

DRAFTS = "drafts"
ABANDONED_AFTER = timedelta(hours=1)


class WholeFileStorage(FileSystemStorage):
    """A file appears whole or not at all, whoever reads it meanwhile and however its writer dies."""

    def _save(self, name: str, content: File) -> str:
        draft, path = f"{DRAFTS}/{uuid4().hex}", Path(self.path(name))
        try:
            super()._save(draft, content)  # type: ignore[misc]
            path.parent.mkdir(parents=True, exist_ok=True)
            put_in_place(Path(self.path(draft)), path)
        finally:
            self.delete(draft)
        return name


def put_in_place(draft: Path, path: Path) -> None:
    """Its bytes reach the disk before its name does, or a power cut could leave it empty."""
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    draft.replace(path)


def sweep_drafts() -> None:
    """Delete what killed writers left."""
    for name in files_under(DRAFTS):
        with suppress(FileNotFoundError):
            if default_storage.get_modified_time(name) < timezone.now() - ABANDONED_AFTER:
                default_storage.delete(name)
