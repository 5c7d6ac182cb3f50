"""A project's files in the shared storage. Write a file first, and only then the row that points to it."""

from collections.abc import Iterator
from contextlib import suppress

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

PROJECTS = "projects"


def project_path(project_id: int, *parts: str | int) -> str:
    return "/".join(map(str, (PROJECTS, project_id, *parts)))


def write_bytes(path: str, content: bytes) -> None:
    default_storage.save(path, ContentFile(content))


def read_bytes(path: str) -> bytes:
    with default_storage.open(path) as file:
        content: bytes = file.read()
    return content


def files_under(path: str) -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(path)
        yield from (f"{path}/{file}" for file in files)
        for folder in folders:
            yield from files_under(f"{path}/{folder}")


def delete_folder(path: str) -> None:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(path)
        for folder in folders:
            delete_folder(f"{path}/{folder}")
        for file in files:
            default_storage.delete(f"{path}/{file}")
        default_storage.delete(path)
