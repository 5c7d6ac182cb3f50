"""The files of a pretrained network, from the Hugging Face Hub or a folder."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson

from jobs.errors import UserError


class NetworkError(UserError):
    """A pretrained network cannot be had, or cannot be run. The message says why."""


def located(typed: str) -> str:
    """A folder's full path, which holds wherever a worker or a later command runs. A name on the Hub stays as it is."""
    path = os.path.expanduser(typed)  # noqa: PTH111 - unlike Path's, it takes any text that a user may type
    return str(Path(path).absolute()) if os.path.isdir(path) else typed  # noqa: PTH112


def fetch(source: str, *names: str) -> Path:
    """The first of the named files that the source has."""
    if os.path.isdir(source):  # noqa: PTH112 - unlike Path's, it takes any text that a user may type
        found = [path for name in names if (path := Path(source, name)).is_file()]
    else:
        found = _downloaded(source, names)
    if not found:
        raise NetworkError(f"{source} has no {' or '.join(names)}.")
    return found[0]


def config_of(source: str) -> dict[str, Any]:
    path = fetch(source, "config.json")
    with reported_as(f"The config.json of {source} cannot be read"):
        return dict(orjson.loads(path.read_bytes()))


def digest(weights: Path) -> str:
    """Tells one network from another, whatever it is called."""
    with weights.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


@contextmanager
def reported_as(problem: str) -> Iterator[None]:
    """The libraries that read and run networks have no error class of their own to catch."""
    try:
        yield
    except NetworkError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0][:300].rstrip(".")
        raise NetworkError(f"{problem}: {cause}.") from error


def _downloaded(source: str, names: tuple[str, ...]) -> list[Path]:
    from huggingface_hub import hf_hub_download, list_repo_files, try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    try:
        # A model's weights fit one revision of its network, so a copy that is here is never updated.
        cached = [Path(path) for name in names if isinstance(path := try_to_load_from_cache(source, name), str)]
        if cached:
            return cached
        listed = list_repo_files(source)
        return [Path(hf_hub_download(source, name)) for name in [name for name in names if name in listed][:1]]
    except HFValidationError as error:
        raise NetworkError(
            f"{source} is neither a folder that exists nor a name on the Hugging Face Hub, which reads “owner/model”."
        ) from error
    except Exception as error:  # the Hub's errors and its HTTP client's share no base class
        raise NetworkError(
            f"{source} is not a folder, and could not be downloaded from the Hugging Face Hub ({type(error).__name__})."
        ) from error
