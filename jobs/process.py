"""The process in which a worker runs a job, or helps with one: `python -m jobs.process JOB [ATTEMPT]`.

With a process for each, a job that crashes harms no other, a model's memory is given back when its job ends, and a
short job does not wait for a long one's hold on the interpreter.
"""

import gc
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import django

# Pages come before jobs.
NICENESS = 5
# Jobs make rows by the thousand and few cycles. Collecting every 700 objects took a seventh of an import's time.
GC_THRESHOLD = 50_000


def start_module(module: str, *arguments: object, **options: Any) -> subprocess.Popen[bytes]:
    """Run a module of this same code, wherever the working folder is."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    return subprocess.Popen([sys.executable, "-P", "-m", module, *map(str, arguments)], env=environment, **options)


def when_orphaned(action: Callable[[], object]) -> None:
    """The parent holds the other end of stdin, which closes however it dies."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        action()

    threading.Thread(target=watch, daemon=True).start()


def kill_with_children(pid: int) -> None:
    with suppress(ProcessLookupError):
        os.kill(pid, signal.SIGTERM) if sys.platform == "win32" else os.killpg(pid, signal.SIGKILL)


def main(job_id: int, attempt: int = 0) -> None:
    """With no attempt, the job is another process's, and this one takes chunks of it."""
    gc.set_threshold(GC_THRESHOLD)
    if sys.platform != "win32":
        os.nice(NICENESS)
    django.setup()
    from jobs import running, sharing
    from jobs.errors import Cancelled, Interrupted, UserError
    from jobs.models import Job
    from jobs.outages import explain, is_outage

    own_row = Job.objects.held_by(Job(pk=job_id, attempt=attempt))

    def leave() -> None:
        try:
            own_row.update(state=Job.State.QUEUED)
        finally:
            kill_with_children(os.getpid())

    when_orphaned(leave)
    try:
        if not attempt:
            sharing.help_with(Job.objects.get(pk=job_id))
        elif job := own_row.first():
            running.execute(job, in_worker=True)
    except Cancelled, Interrupted:
        pass
    except Exception as error:
        if not (is_outage(error) or isinstance(error, UserError)):
            raise
        sys.exit(f"Job {job_id}: {explain(error)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
