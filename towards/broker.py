"""The embedded broker: a folder with a file for each message.

Kombu's own transport for folders can read a half-written file, and the one for SQLite costs each process 20 MB.
"""

from contextlib import suppress
from pathlib import Path
from queue import Empty
from time import time_ns
from typing import Any
from uuid import uuid4

from django.conf import settings
from kombu.transport import virtual
from kombu.utils.json import dumps, loads


def _folder(queue: str) -> Path:
    (folder := settings.DATA_FOLDER / "broker" / queue).mkdir(parents=True, exist_ok=True)
    return folder


class Channel(virtual.Channel):
    def _put(self, queue: str, message: dict[str, Any], **options: Any) -> None:
        draft = _folder(queue) / f"{time_ns()}-{uuid4().hex}"
        try:
            draft.write_text(dumps(message))
            draft.replace(draft.with_suffix(".json"))
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in sorted(_folder(queue).glob("*.json")):
            with suppress(FileNotFoundError, ValueError):  # Another worker was first, or a power cut emptied it.
                content = path.read_text()
                path.unlink()
                return loads(content)
        raise Empty


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "folder"
    polling_interval = 0.1
