"""Failures of the machine, not of the product, in words that say what to do."""

import errno
import shutil
from concurrent.futures import BrokenExecutor

from django.conf import settings
from django.db import InterfaceError, OperationalError

from jobs.errors import UserError

BROKER_IS_DOWN = "The broker cannot be reached. This job is kept, and a worker will find it in the database."
CRASHED = "A process of this job was lost. Its machine may have stopped, run short of memory or lost the database."
DISK_IS_FULL = "The disk is full. Free some space and try again: what was saved before is safe."
# A write that fails gives back its own blocks, so a full disk is seldom at zero.
LEAST_FREE_BYTES = 5 * 2**20


def disk_is_full() -> bool:
    folders = [folder for folder in (settings.DATA_FOLDER, settings.FILES_FOLDER) if folder.exists()]
    return any(shutil.disk_usage(folder).free < LEAST_FREE_BYTES for folder in folders)


def _means_full_disk(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    if not isinstance(error, OperationalError):
        return False
    # Where SQLite cannot grow its other files, it speaks of an I/O error.
    return any(words in str(error) for words in ("disk is full", "No space left")) or disk_is_full()


def is_outage(error: BaseException) -> bool:
    """Whether the same work may well succeed later."""
    return isinstance(error, OperationalError | InterfaceError | BrokenExecutor) or _means_full_disk(error)


def summarise(error: OperationalError | OSError) -> str:
    """For any visitor, so it names no host or path."""
    if _means_full_disk(error):
        return DISK_IS_FULL
    what = "The database" if isinstance(error, OperationalError) else "A file on the server"
    return f"{what} cannot be reached. Try again shortly: what was saved before is safe."


def explain(error: Exception) -> str:
    """One line, for the terminal or a job's page."""
    first_line = str(error).partition("\n")[0]
    if isinstance(error, BrokenExecutor):
        return CRASHED
    if is_outage(error):
        return DISK_IS_FULL if _means_full_disk(error) else f"The database cannot be reached: {first_line}"
    return first_line if isinstance(error, UserError | OSError) else f"Unexpected {type(error).__name__}: {first_line}"
