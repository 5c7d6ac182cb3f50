from datetime import timedelta

from django.db import models
from django.utils import timezone

# After this long without a heartbeat, pages say that the job or its worker has stopped.
SILENCE = timedelta(seconds=6)


class JobQuerySet(models.QuerySet["Job"]):
    def unfinished(self) -> "JobQuerySet":
        return self.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING])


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
    cancel_requested = models.BooleanField(default=False)
    stage = models.TextField(blank=True)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0, help_text="0 where it is unknown")
    checkpoint = models.JSONField(default=dict)
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)

    created_at = models.DateTimeField(default=timezone.now)
    heartbeat_at = models.DateTimeField(default=timezone.now, help_text="For a queued job, when it was last sent")
    finished_at = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    @property
    def is_finished(self) -> bool:
        return self.state not in (Job.State.QUEUED, Job.State.RUNNING)

    @property
    def is_silent(self) -> bool:
        return self.state == Job.State.RUNNING and self.heartbeat_at < timezone.now() - SILENCE

    @property
    def lacks_worker(self) -> bool:
        is_waiting = self.state == Job.State.QUEUED or self.is_silent
        return is_waiting and not Worker.count_alive()


class Worker(models.Model):
    name = models.TextField(unique=True)
    heartbeat_at = models.DateTimeField()

    @classmethod
    def count_alive(cls) -> int:
        return cls.objects.filter(heartbeat_at__gte=timezone.now() - SILENCE).count()
