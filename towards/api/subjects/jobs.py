"""What takes long answers 202 with a job. Ask for that job until `is_finished`, then read its `result` or `error`."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    DateTimeField,
    DictField,
    IntegerField,
    Serializer,
)

from annotate.models import Role
from jobs import running
from jobs.models import Job
from towards.api.fields import PageQuery
from towards.api.operations import Call, operation, page_of


class ListedJobSerializer(Serializer):
    id = IntegerField()
    title = CharField()
    state = ChoiceField(Job.State.values)
    is_finished = BooleanField()
    cancel_requested = BooleanField()
    stage = CharField()
    done = IntegerField(help_text="Of `total`, in this stage.")
    total = IntegerField(help_text="0 where it is unknown.")
    result = DictField(help_text="Once it is done, what the matching command prints with `--json`.")
    error = CharField(help_text="Why it failed, or why it has not started.")
    created_at = DateTimeField()
    finished_at = DateTimeField(allow_null=True)


class JobSerializer(ListedJobSerializer):
    lacks_worker = BooleanField(help_text="It is waiting, and no worker is running.")


class JobQuery(PageQuery):
    state = ChoiceField(Job.State.values, required=False)


@operation(Role.ADJUDICATOR, query=JobQuery, gives=page_of(ListedJobSerializer))
def list_jobs(call: Call) -> dict[str, Any]:
    """List the jobs, newest first."""
    return call.page(Job.objects.filter(project_id=call.project.pk, **call.given(state="state")), "-pk")


@operation(Role.ADJUDICATOR, gives=JobSerializer)
def get_job(call: Call, job_id: int) -> Job:
    """Get a job."""
    return get_object_or_404(Job, project_id=call.project.pk, pk=job_id)


@operation(Role.OWNER, gives=JobSerializer)
def cancel_job(call: Call, job_id: int) -> Job:
    """Cancel a job.

    One that has begun first removes what it left half done, so its `state` follows a moment later.
    """
    running.cancel(job := get_object_or_404(Job, project_id=call.project.pk, pk=job_id))
    job.refresh_from_db()
    return job
