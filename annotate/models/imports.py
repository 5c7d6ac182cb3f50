"""Files that were brought into a project, and what became of their rows."""

from django.db import models
from django.utils import timezone

from annotate.models.projects import Project


class Import(models.Model):
    class State(models.TextChoices):
        DRAFT = "draft"
        LOADING = "loading"
        DONE = "done"

    class Sample(models.TextChoices):
        NONE = "", "Not a random sample"
        RANDOM = "random", "A random sample of this project"
        TEST = "test", "A random sample, kept out of training as a test set"

    project = models.ForeignKey(Project, models.CASCADE, related_name="imports")
    file_name = models.TextField()
    local_path = models.TextField(default="", help_text="Where a command found the file; empty for an upload")
    size = models.BigIntegerField(default=0)
    format = models.TextField(default="")
    options = models.JSONField(default=dict, help_text="The fields of annotate.readers.survey.Options")
    targets = models.JSONField(default=list, help_text="To declare: each one's name, then its aliases")
    sample = models.CharField(max_length=6, choices=Sample, default="")
    state = models.CharField(max_length=7, choices=State, default=State.DRAFT)
    job_id = models.BigIntegerField(null=True, help_text="The latest job that loaded or undid it")
    receipt = models.JSONField(default=dict, help_text="The fields of annotate.files.receipt.Receipt")
    created_at = models.DateTimeField(default=timezone.now)


class RejectedRow(models.Model):
    source = models.ForeignKey(Import, models.CASCADE, related_name="rejected_rows")
    place = models.TextField(help_text="The sheet or zip member, where the file has several")
    line = models.BigIntegerField()
    reason = models.TextField()
    content = models.TextField()
