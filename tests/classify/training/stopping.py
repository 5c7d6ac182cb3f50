"""Stop a job at a chosen point, and run it again."""

from unittest.mock import patch

import pytest

from jobs import running
from jobs.models import Job
from jobs.progress import Progress


def stop_job(project, function, error, at_stage, after=0, **arguments):
    def report(progress, stage, done=0, total=0):
        if stage == at_stage and done >= after:
            raise error

    job = Job.objects.create(project_id=project.pk, function=function, arguments={"project_id": project.pk} | arguments)
    with patch.object(Progress, "report", report), pytest.raises(error):
        running.execute(running.claim(job.pk))
    return job


def resume(job):
    Job.objects.filter(pk=job.pk).update(state=Job.State.QUEUED)
    return running.execute(running.claim(job.pk))
