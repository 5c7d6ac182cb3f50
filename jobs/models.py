from datetime import timedelta

from django.db import models
from django.db.models import F
from django.utils import timezone

from jobs.outages import disk_is_full

# After this long without a heartbeat, pages say that the job or its worker has stopped.
SILENCE = timedelta(seconds=6)
MAX_SETBACKS = 10


class JobQuerySet(models.QuerySet["Job"]):
    def unfinished(self) -> JobQuerySet:
        return self.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING])

    def held_by(self, job: Job) -> JobQuerySet:
        """The job's row, for as long as the attempt that loaded `job` holds it."""
        return self.filter(pk=job.pk, attempt=job.attempt, state=Job.State.RUNNING)

    def set_back(self, reason: str) -> None:
        """Queue these running jobs again, after a crash or an outage."""
        self.filter(setbacks__gte=MAX_SETBACKS).update(state=Job.State.FAILED, finished_at=timezone.now())
        self.update(state=Job.State.QUEUED, setbacks=F("setbacks") + 1, error=reason)


class Job(models.Model):
    """One call of a function that takes long. See jobs/running.py."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    # No foreign key, since this app sits below the one that has projects.
    project_id = models.BigIntegerField(db_index=True)
    title = models.TextField()
    function = models.TextField(help_text="Dotted path")
    arguments = models.JSONField(default=dict)
    next_url = models.TextField(blank=True, help_text="Where the job's page leads once it is done")

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempt = models.PositiveIntegerField(default=0)
    setbacks = models.PositiveIntegerField(default=0, help_text="Attempts that a crash or an outage ended")
    cancel_requested = models.BooleanField(default=False)
    stage = models.TextField(blank=True)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0, help_text="0 where it is unknown")
    checkpoint = models.JSONField(default=dict)
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True, help_text="Why it failed, or why it waits")

    created_at = models.DateTimeField(default=timezone.now)
    heartbeat_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    @property
    def is_finished(self) -> bool:
        return self.state not in (Job.State.QUEUED, Job.State.RUNNING)

    @property
    def is_given_up(self) -> bool:
        """Its last attempt only removes what it left half done."""
        return self.setbacks >= MAX_SETBACKS

    @property
    def is_silent(self) -> bool:
        return self.state == Job.State.RUNNING and self.heartbeat_at < timezone.now() - SILENCE

    @property
    def lacks_worker(self) -> bool:
        is_waiting = self.state == Job.State.QUEUED or self.is_silent
        return is_waiting and not Worker.count_alive()

    @property
    def lacks_space(self) -> bool:
        """Read from the disk, since a full one may keep the row from saying so."""
        return (self.state == Job.State.QUEUED or self.is_silent) and disk_is_full()


class Chunk(models.Model):
    """A part of a job that any worker may do. See jobs/sharing.py."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="chunks")
    first = models.BigIntegerField()
    last = models.BigIntegerField()
    size = models.BigIntegerField(help_text="In the units of the job's progress")
    is_taken = models.BooleanField(default=False)
    is_done = models.BooleanField(default=False)


class Worker(models.Model):
    name = models.TextField(unique=True)
    heartbeat_at = models.DateTimeField()

    @classmethod
    def count_alive(cls) -> int:
        return cls.objects.filter(heartbeat_at__gte=timezone.now() - SILENCE).count()
