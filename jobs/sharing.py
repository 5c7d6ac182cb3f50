"""Split a step of a job into chunks that any worker takes.

The job works through its chunks itself, so it needs no help. A chunk may be done twice, as when a helper is slow or
has died, but only the first result is written.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from django.db import transaction
from django.db.models import QuerySet, Sum
from django.utils.module_loading import import_string

from jobs.models import Chunk, Job
from jobs.progress import Progress
from jobs.running import path_of

# How long a job waits for its helpers' last chunks before it does them itself.
PATIENCE_SECONDS = 10
POLL_SECONDS = 0.1


class Turns:
    """One process's share of a job's chunks."""

    def __init__(self, job_id: int, report: Callable[[], None] = lambda: None) -> None:
        self._job_id, self._report = job_id, report

    def __iter__(self) -> Iterator[Chunk]:
        free = free_chunks().filter(job=self._job_id)
        while chunk := free.order_by("pk").first():
            self._report()
            if Chunk.objects.filter(pk=chunk.pk, is_taken=False).update(is_taken=True):
                yield chunk

    def finish(self, chunk: Chunk) -> bool:
        """Call in the transaction that writes the chunk's result, and write it only if this returns True."""
        return bool(Chunk.objects.filter(pk=chunk.pk, is_done=False).update(is_done=True, is_taken=True))


def free_chunks() -> QuerySet[Chunk]:
    return Chunk.objects.filter(is_taken=False, job__finished_at=None)


def share_out(
    progress: Progress, stage: str, work: Callable[..., None], plan: Iterable[tuple[int, int, int]], **arguments: Any
) -> None:
    """Returns once `work(turns, **arguments)`, here and in other workers, has finished every chunk.

    `plan` gives each chunk's first, last and size. A job that resumes does not read it again.
    """
    job, step = progress.job, {"function": path_of(work), "arguments": arguments}
    if progress.checkpoint.get("shared") != step:
        planned = [Chunk(job=job, first=first, last=last, size=size) for first, last, size in plan]
        with transaction.atomic():
            progress.save_checkpoint(shared=step)
            job.chunks.all().delete()
            Chunk.objects.bulk_create(planned)
    total, left = _size(job.chunks.all()), job.chunks.filter(is_done=False)

    def report() -> None:
        progress.report(stage, total - _size(left), total)

    while left.update(is_taken=False):
        work(Turns(job.pk, report), **arguments)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while left.exists() and time.monotonic() < deadline:
            report()
            time.sleep(POLL_SECONDS)
    progress.save_checkpoint()  # The chunks are also gone where another attempt has ended the job.


def help_with(job: Job) -> None:
    step = job.checkpoint["shared"]
    import_string(step["function"])(Turns(job.pk), **step["arguments"])


def _size(chunks: QuerySet[Chunk]) -> int:
    return int(chunks.aggregate(size=Sum("size"))["size"] or 0)
