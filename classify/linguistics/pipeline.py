"""Find spaCy's English pipeline, downloading it on first use. It is not on PyPI, so it comes from conda-forge."""

import asyncio
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import platformdirs

from jobs.errors import UserError

LANGUAGE = "English"
NAME, VERSION = "en_core_web_sm", "3.8.0"
SETTING = "TOWARDS_SPACY_PIPELINE"
CHANNEL = "conda-forge"
TIMEOUT_SECONDS = 300
# Besides English, the codes that networks give to posts whose language they could not tell or that have no words.
MAYBE_ENGLISH = {"", "en", "eng", "english", "und", "unknown", "zxx", "art", "qam", "qct", "qht", "qme", "qst"}


class PipelineError(UserError):
    """The parser cannot be had. The message says what to do."""


def is_other_language(lang: str) -> bool:
    return lang.strip().lower().replace("_", "-").partition("-")[0] not in MAYBE_ENGLISH


def chosen() -> str:
    """The installed pipeline or folder that the user named, if any."""
    return os.environ.get(SETTING, "")


def cache_folder() -> Path:
    return platformdirs.user_cache_path("towards", appauthor=False, ensure_exists=True)


def fetch() -> str:
    """Return what to give `spacy.load`."""
    if chosen():
        return chosen()
    folder = cache_folder() / f"{NAME}-{VERSION}"
    if not folder.exists():
        install(folder)
    return str(folder)


def install(folder: Path) -> None:
    """The folder appears by one rename, so it is whole or absent, whoever else is fetching it."""
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        try:
            with ThreadPoolExecutor(1) as thread:  # a notebook's own thread already runs an event loop
                thread.submit(asyncio.run, asyncio.wait_for(download(Path(scratch)), TIMEOUT_SECONDS)).result()
        except Exception as error:  # rattler's errors share no base class
            cause = str(error).partition("\n")[0] or type(error).__name__
            raise PipelineError(
                f"Could not download spaCy's {NAME} from {CHANNEL} ({cause}). "
                f"Check the network, or set {SETTING} to an installed English pipeline or its folder."
            ) from error
        try:
            Path(scratch, "site-packages", NAME, folder.name).rename(folder)
        except OSError:
            if not folder.exists():
                raise


async def download(into: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    found = await Gateway().query([CHANNEL], ["noarch"], [f"spacy-model-{NAME} =={VERSION}"], recursive=False)
    record = max(found[0])
    await download_and_extract(Client(), record.url, into, record.sha256)


if __name__ == "__main__":
    try:
        print(fetch())
    except PipelineError as problem:
        sys.exit(str(problem))
