"""Start, claim, run and cancel jobs.

A job is a module-level function `work(progress: Progress, **arguments) -> dict`, with arguments and a result that fit
in JSON. It may be called again after a crash, and then finds in `progress.checkpoint` what it last saved.
"""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.module_loading import import_string

from jobs.errors import Cancelled, Interrupted, UserError
from jobs.models import MAX_SETBACKS, Job
from jobs.outages import BROKER_IS_DOWN, explain
from jobs.progress import HEARTBEAT_SECONDS, Display, Progress
from jobs.terminal import progress_bar

# A dotted path spares the web server from importing what only the worker needs.
Work = Callable[..., dict[str, Any]] | str

logger = logging.getLogger(__name__)


def start(work: Work, project_id: int, title: str, /, *, next_url: str = "", **arguments: Any) -> Job:
    """Queue a job for a worker. The same job asked for twice, as by a double click, is queued once."""
    with transaction.atomic():
        if alike := _alike(work, project_id, arguments):
            return alike[0]
        return start_anew(work, project_id, title, next_url=next_url, **arguments)


def _alike(work: Work, project_id: int, arguments: dict[str, Any]) -> list[Job]:
    jobs = Job.objects.unfinished().filter(project_id=project_id, function=path_of(work), cancel_requested=False)
    return [job for job in jobs if job.arguments == arguments]


def start_anew(work: Work, project_id: int, title: str, /, *, next_url: str = "", **arguments: Any) -> Job:
    """Queue a job even beside the same one, which may have read what has since changed."""
    job = Job.objects.create(
        project_id=project_id, title=title, function=path_of(work), arguments=arguments, next_url=next_url
    )
    transaction.on_commit(partial(send, job.pk))
    return job


def run_here(work: Work, project_id: int, title: str, /, **arguments: Any) -> dict[str, Any]:
    """Run a job in this process, with progress on stderr. Returns its result or raises its error."""
    for earlier in _alike(work, project_id, arguments):
        clear_away_if_killed(earlier)
    job = Job.objects.create(
        project_id=project_id,
        title=title,
        function=path_of(work),
        arguments=arguments,
        state=Job.State.RUNNING,
        attempt=1,
    )
    try:
        with progress_bar() as display:
            return execute(job, display)
    except (Cancelled, Interrupted) as stop:
        raise UserError(f"“{title}” was cancelled, or taken over by a worker.") from stop


def clear_away_if_killed(job: Job) -> None:
    """Before a command does a job's work again: the next worker would otherwise do it a second time."""
    row = Job.objects.held_by(job).filter(heartbeat_at=job.heartbeat_at)
    while not job.is_silent and row.exists():
        time.sleep(HEARTBEAT_SECONDS)
    if row.update(attempt=F("attempt") + 1, cancel_requested=True, heartbeat_at=timezone.now()):
        job.refresh_from_db()
        with suppress(Cancelled, UserError):
            execute(job)


def path_of(work: Callable[..., Any] | str) -> str:
    return work if isinstance(work, str) else f"{work.__module__}.{work.__qualname__}"


def send(job_id: int) -> None:
    try:
        import_string(settings.CELERY_APP).send_task("jobs.run", args=[job_id])
    except Exception as error:  # Each transport has errors of its own, and the row is safe whichever it is.
        logger.warning("The broker cannot be reached, so job %s will start a little later: %s", job_id, error)
        Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(error=BROKER_IS_DOWN)


@transaction.atomic
def claim(job_id: int) -> Job | None:
    """Take a queued job. Of any number of workers that try, one succeeds."""
    row = Job.objects.filter(pk=job_id)
    claimed = {"state": Job.State.RUNNING, "attempt": F("attempt") + 1, "heartbeat_at": timezone.now()}
    if not row.filter(state=Job.State.QUEUED).update(**claimed):
        return None
    row.filter(setbacks__lt=MAX_SETBACKS).update(error="")
    return row.get()


def execute(job: Job, display: Display | None = None, *, in_worker: bool = False) -> dict[str, Any]:
    progress = Progress(job, display, in_worker=in_worker)

    @transaction.atomic
    def finish(state: Job.State, **outcome: Any) -> None:
        if progress.own_row().update(state=state, finished_at=timezone.now(), **outcome):
            job.chunks.all().delete()

    try:
        with progress.heartbeat():
            result: dict[str, Any] = import_string(job.function)(progress, **job.arguments)
        finish(Job.State.DONE, result=result, error="")
        return result
    except Interrupted:
        progress.own_row().update(state=Job.State.QUEUED)
        raise
    except Cancelled, KeyboardInterrupt:
        finish(Job.State.FAILED if job.is_given_up else Job.State.CANCELLED)
        raise
    except Exception as error:
        if progress.waits_out(error):
            progress.own_row().set_back(explain(error))
        else:
            finish(Job.State.FAILED, error=explain(error))
        raise


def cancel(job: Job) -> None:
    row = Job.objects.filter(pk=job.pk)
    # A job that has begun must run once more, to remove what it left half done.
    row.filter(state=Job.State.QUEUED, attempt=0).update(state=Job.State.CANCELLED, finished_at=timezone.now())
    row.unfinished().update(cancel_requested=True)
