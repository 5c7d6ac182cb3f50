import threading
from contextlib import suppress
from typing import Any

from celery import shared_task, signals
from django.db import connection

from jobs import running, worker
from jobs.errors import Cancelled, Interrupted, UserError


@shared_task(name="jobs.run")
def run(job_id: int) -> None:
    try:
        with suppress(Cancelled, Interrupted, UserError):  # The row already says so.
            if not worker.stopping.is_set() and (job := running.claim(job_id)):
                running.execute(job)
    finally:
        connection.close()


@signals.worker_init.connect
def start_patrol(**_: Any) -> None:
    threading.Thread(target=worker.patrol, daemon=True).start()


@signals.worker_shutting_down.connect
def hand_jobs_back(**_: Any) -> None:
    worker.stop()
