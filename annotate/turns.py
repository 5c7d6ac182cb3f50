"""SQLite keeps no queue for its one write lock, so a job that writes without a break would keep everyone else out."""

import time
from collections.abc import Iterable, Iterator

from django.db import connection
from django.utils import timezone

from annotate.models import Lease

LONGEST_PAUSE_SECONDS = 0.5
# Of a step's time. Enough for someone to sign in, or to be dealt a first item.
PAUSE_WHILE_QUIET = 0.2


def is_lock_wanted() -> bool:
    """Whether people are labelling on a database that has one writer."""
    return connection.vendor == "sqlite" and Lease.objects.filter(expires_at__gt=timezone.now()).exists()


def in_turns[T](steps: Iterable[T]) -> Iterator[T]:
    """For a loop with one transaction a step. While people label, it holds the lock only half the time."""
    for step in steps:
        start = time.monotonic()
        yield step
        if connection.vendor == "sqlite":
            taken = time.monotonic() - start
            time.sleep(min(taken if is_lock_wanted() else taken * PAUSE_WHILE_QUIET, LONGEST_PAUSE_SECONDS))
