"""Failures of the machine, not of the product, in words that say what to do."""

import errno

from django.db import OperationalError

from jobs.errors import UserError

BROKER_IS_DOWN = "The broker cannot be reached. This job is kept, and will start when the broker is back."
DISK_IS_FULL = "The disk is full. Free some space and try again: what was saved before is safe."


def _is_full_disk(error: Exception) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return any(words in str(error) for words in ("disk is full", "No space left"))


def summarise(error: OperationalError | OSError) -> str:
    """For any visitor, so it names no host or path."""
    if _is_full_disk(error):
        return DISK_IS_FULL
    what = "The database" if isinstance(error, OperationalError) else "A file on the server"
    return f"{what} cannot be reached. Try again shortly: what was saved before is safe."


def explain(error: Exception) -> str:
    """One line, for the terminal or a job's page."""
    first_line = str(error).partition("\n")[0]
    if isinstance(error, OperationalError | OSError) and _is_full_disk(error):
        return DISK_IS_FULL
    if isinstance(error, OperationalError):
        return f"The database cannot be reached: {first_line}"
    return first_line if isinstance(error, UserError | OSError) else f"Unexpected {type(error).__name__}: {first_line}"
