from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from jobs import running, worker
from jobs.errors import Interrupted, UserError
from jobs.models import Job
from tests.building import run_queued_jobs
from tests.jobs import samples


def test_a_job_is_claimed_once(project):
    job = running.start(samples.add, project.pk, "Sum", numbers=[1, 2])
    assert running.claim(job.pk).attempt == 1
    assert running.claim(job.pk) is None


def test_a_double_click_queues_one_job(project):
    first, second, other = (running.start(samples.add, project.pk, "Sum", numbers=[n]) for n in (1, 1, 2))
    assert first == second != other
    assert run_queued_jobs() == [{"sum": 1}, {"sum": 2}]


def test_a_command_gets_the_error_and_the_row_keeps_it(project):
    with pytest.raises(UserError, match="nothing to do"):
        running.run_here(samples.refuse, project.pk, "Nothing")
    assert list(Job.objects.values_list("state", "error")) == [("failed", "There is nothing to do.")]


def test_an_attempt_that_lost_its_job_writes_nothing(project, tmp_path):
    job = running.start(samples.write_ten_targets, project.pk, "Ten", project_id=project.pk, gate=str(tmp_path))
    stalled = running.claim(job.pk)
    Job.objects.update(state=Job.State.QUEUED)
    running.claim(job.pk)
    with pytest.raises(Interrupted):
        running.execute(stalled)
    assert not project.targets.exists()
    assert Job.objects.get().state == "running"


def test_a_job_that_keeps_killing_its_worker_fails_with_the_reason(project):
    running.start(samples.add, project.pk, "Sum", numbers=[])
    Job.objects.update(state="running", attempt=worker.MAX_ATTEMPTS, heartbeat_at=timezone.now() - timedelta(hours=1))
    worker.recover()
    assert Job.objects.get().state == "failed"
    assert "short of memory" in Job.objects.get().error


def test_the_page_says_that_no_worker_runs_and_only_an_owner_cancels(project, owner, adjudicator, client_of):
    job = running.start(samples.add, project.pk, "Sum", numbers=[])
    url = reverse("job", args=["study", job.pk])
    assert "No worker is running" in client_of(adjudicator).get(url).text
    assert client_of(adjudicator).post(url).status_code == 403
    assert "Cancelled" in client_of(owner).post(url).text
    assert run_queued_jobs() == []


def test_another_projects_job_is_not_found(project, owner, outsider, client_of):
    job = running.start(samples.add, outsider.memberships.get().project_id, "Sum", numbers=[])
    assert client_of(owner).get(reverse("job", args=["study", job.pk])).status_code == 404
