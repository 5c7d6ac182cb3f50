"""A worker starts a process for each job that it claims, and queues again the jobs whose processes have died.

A message makes it start a job at once. Its patrol of the database finds the rest, so it needs no message to be kept.
"""

import logging
import os
import socket
import subprocess
import time
from contextlib import suppress
from datetime import datetime, timedelta
from queue import Empty, SimpleQueue

from django.db import DatabaseError, connection
from django.db.models import Q
from django.utils import timezone

from jobs.models import Job, Worker
from jobs.outages import CRASHED, DISK_IS_FULL, disk_is_full, explain
from jobs.process import kill_with_children, start_module
from jobs.running import claim
from jobs.sharing import free_chunks

# Counted for each function apart, so however many trainings wait, an import starts at once.
ALIKE_AT_ONCE = 2
PATROL_SECONDS = 1.5
RETRY_AFTER = timedelta(seconds=3)
LOST_AFTER = timedelta(seconds=10)

logger = logging.getLogger(__name__)
# Ids of jobs to start, and None to stop.
inbox: SimpleQueue[int | None] = SimpleQueue()


class Foreman:
    def __init__(self) -> None:
        self.name = f"{socket.gethostname()}:{os.getpid()}"
        self.jobs: dict[subprocess.Popen[bytes], Job] = {}
        self.helper: subprocess.Popen[bytes] | None = None
        self._helped: set[int] = set()
        self._silent: set[tuple[int, datetime]] = set()

    def run(self) -> None:
        """Until the inbox says to stop. An outage is logged once, and waited out."""
        patrol_at, trouble = 0.0, ""
        try:
            while True:
                try:
                    if time.monotonic() >= patrol_at:
                        patrol_at = time.monotonic() + PATROL_SECONDS
                        self.patrol()
                        trouble = ""
                    if (job_id := inbox.get(timeout=max(patrol_at - time.monotonic(), 0))) is None:
                        return
                    self.take(Q(pk=job_id))
                except Empty:
                    pass
                except (DatabaseError, OSError) as error:
                    connection.close()
                    if not trouble:
                        logger.warning("The worker is waiting. %s", trouble := explain(error))
        finally:
            self.hand_back()

    def patrol(self) -> None:
        now = timezone.now()
        Worker.objects.update_or_create(name=self.name, defaults={"heartbeat_at": now})
        Worker.objects.filter(heartbeat_at__lt=now - LOST_AFTER).delete()
        self.look_after_own()
        self.recover_lost()
        may_retry = Q(cancel_requested=True) if disk_is_full() else Q(heartbeat_at__lt=now - RETRY_AFTER)
        self.take(Q(setbacks=0) | may_retry)
        self.help()

    def look_after_own(self) -> None:
        for process, job in list(self.jobs.items()):
            if process.poll() is None:  # Alive, even where one long call keeps it from saying so.
                Job.objects.held_by(job).update(heartbeat_at=timezone.now())
            else:
                Job.objects.held_by(job).set_back(DISK_IS_FULL if disk_is_full() else CRASHED)
                del self.jobs[process]

    def recover_lost(self) -> None:
        """Only what was just as silent at the last patrol: after an outage, or by another clock, all look silent."""
        running = Job.objects.filter(state=Job.State.RUNNING)
        silent = set(running.filter(heartbeat_at__lt=timezone.now() - LOST_AFTER).values_list("pk", "heartbeat_at"))
        for job_id, heartbeat_at in silent & self._silent:
            running.filter(pk=job_id, heartbeat_at=heartbeat_at).set_back(CRASHED)
        self._silent = silent

    def take(self, among: Q) -> None:
        waiting = Job.objects.filter(among, state=Job.State.QUEUED).order_by("pk")
        for job_id, function in waiting.values_list("pk", "function"):
            if self._functions().count(function) < ALIKE_AT_ONCE and (job := claim(job_id)):
                self.jobs[_start(job.pk, job.attempt)] = job

    def help(self) -> None:
        """With each job only once, so that a machine that cannot do its chunks does not keep taking them."""
        if self.helper and self.helper.poll() is None:
            return
        shared = set(free_chunks().values_list("job", flat=True).distinct())
        wanted = Job.objects.filter(pk__in=shared - self._helped, state=Job.State.RUNNING)
        if job := wanted.exclude(function__in=self._functions()).order_by("pk").first():
            self._helped.add(job.pk)
            self.helper = _start(job.pk)

    def hand_back(self) -> None:
        for process in [*self.jobs, self.helper]:
            if process and process.poll() is None:
                kill_with_children(process.pid)
                process.wait()
        with suppress(DatabaseError):  # Their silence then does the same.
            for job in self.jobs.values():
                Job.objects.held_by(job).update(state=Job.State.QUEUED)
            Worker.objects.filter(name=self.name).delete()

    def _functions(self) -> list[str]:
        return [job.function for process, job in self.jobs.items() if process.poll() is None]


def _start(*arguments: int) -> subprocess.Popen[bytes]:
    return start_module("jobs.process", *arguments, stdin=subprocess.PIPE, process_group=0)
