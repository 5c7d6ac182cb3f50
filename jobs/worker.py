"""What a worker does besides running jobs: it shows that it is alive, and sends again what has stalled."""

import logging
import os
import socket
import threading
from datetime import timedelta

from django.db import DatabaseError, connection
from django.utils import timezone

from jobs.models import Job, Worker
from jobs.running import running_here, send

THREADS = 4
PATROL_SECONDS = 2
LOST_MESSAGE_AFTER = timedelta(seconds=4)
LOST_WORKER_AFTER = timedelta(seconds=15)
MAX_ATTEMPTS = 10

logger = logging.getLogger(__name__)
stopping = threading.Event()


def patrol() -> None:
    name = f"{socket.gethostname()}:{os.getpid()}"
    while not stopping.is_set():
        try:
            Worker.objects.update_or_create(name=name, defaults={"heartbeat_at": timezone.now()})
            recover()
        except DatabaseError as error:
            logger.warning("The worker cannot reach the database: %s", error)
            connection.close()
        stopping.wait(PATROL_SECONDS)


def recover() -> None:
    now = timezone.now()
    Worker.objects.filter(heartbeat_at__lt=now - LOST_WORKER_AFTER).delete()
    abandoned = Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__lt=now - LOST_WORKER_AFTER)
    abandoned = abandoned.exclude(pk__in=list(running_here))
    abandoned.filter(attempt__gte=MAX_ATTEMPTS).update(
        state=Job.State.FAILED,
        finished_at=now,
        error=f"The worker stopped {MAX_ATTEMPTS} times during this job. The machine may be short of memory.",
    )
    abandoned.update(state=Job.State.QUEUED)

    free_threads = max(THREADS - len(running_here), 0)
    waiting = Job.objects.filter(state=Job.State.QUEUED, heartbeat_at__lt=now - LOST_MESSAGE_AFTER)
    for job_id in waiting.order_by("pk").values_list("pk", flat=True)[:free_threads]:
        if waiting.filter(pk=job_id).update(heartbeat_at=now):
            send(job_id)


def stop() -> None:
    """Hand every running job back to the queue. From here on, no checkpoint of theirs is accepted."""
    stopping.set()
    for progress in list(running_here.values()):
        progress.interrupt()
        progress.own_row().update(state=Job.State.QUEUED)
