"""A running job's side of its row: progress, checkpoint, heartbeat and the cancel flag."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import DatabaseError, connection
from django.utils import timezone

from jobs.errors import Cancelled, Interrupted
from jobs.models import Job, JobQuerySet
from jobs.outages import is_outage

HEARTBEAT_SECONDS = 0.5
Display = Callable[[str, int, int], None]


class Progress:
    def __init__(self, job: Job, display: Display | None = None, *, in_worker: bool = False) -> None:
        self.job = job
        self.checkpoint: dict[str, Any] = job.checkpoint
        self._display = display
        self._position = (job.stage, job.done, job.total)
        self._is_cancelled = job.cancel_requested or job.is_given_up
        self._in_worker = in_worker
        self._is_interrupted = False

    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        """Say where the job is, and stop it if it should. This makes no query, so call it freely."""
        if self._is_interrupted:
            raise Interrupted
        if self._is_cancelled:
            raise Cancelled
        self._position = (stage, int(done), int(total))
        if self._display:
            self._display(*self._position)

    def save_checkpoint(self, **state: Any) -> None:
        """Call inside the transaction that writes a chunk: an attempt that lost the job then writes nothing."""
        self.checkpoint = self.checkpoint | state
        if not self.own_row().update(checkpoint=self.checkpoint):
            raise Interrupted

    def waits_out(self, error: BaseException) -> bool:
        """Whether the job will go on from its checkpoint after this error, and so should take nothing back."""
        return self._in_worker and is_outage(error)

    def own_row(self) -> JobQuerySet:
        return Job.objects.held_by(self.job)

    @contextmanager
    def heartbeat(self) -> Iterator[None]:
        if connection.in_atomic_block:  # No other connection can see the row yet.
            yield
            return
        finished = threading.Event()
        thread = threading.Thread(target=self._beat_until, args=(finished,), daemon=True)
        thread.start()
        try:
            yield
        finally:
            finished.set()
            thread.join()

    def _beat_until(self, finished: threading.Event) -> None:
        while not finished.wait(HEARTBEAT_SECONDS):
            stage, done, total = self._position
            try:
                if not self.own_row().update(stage=stage, done=done, total=total, heartbeat_at=timezone.now()):
                    self._is_interrupted = True
                self._is_cancelled |= self.own_row().filter(cancel_requested=True).exists()
            except DatabaseError:  # The job meets the same outage at its next write, and says so.
                connection.close()
        connection.close()
