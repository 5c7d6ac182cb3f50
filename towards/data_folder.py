"""The one folder that holds an installation's state."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

SECRET = "secret"


def data_folder() -> Path:
    folder = Path(os.environ.get("TOWARDS_DATA") or user_data_path("towards", appauthor=False)).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def stored_secret(folder: Path) -> str:
    path = folder / SECRET
    # Two first commands at once must end up with the same secret.
    with FileLock(folder / "secret.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
