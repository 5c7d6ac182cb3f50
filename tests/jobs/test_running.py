from datetime import timedelta
from functools import partial
from types import SimpleNamespace

import pytest
from django.urls import reverse
from django.utils import timezone

from jobs import running
from jobs.errors import Cancelled, Interrupted, UserError
from jobs.models import MAX_SETBACKS, Job
from jobs.outages import CRASHED, DISK_IS_FULL
from jobs.worker import Foreman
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


def test_a_command_that_was_killed_and_run_again_is_not_done_a_second_time(project, monkeypatch):
    for number, silent_for in ((1, 60), (2, 60), (1, 0)):
        job = running.claim(running.start_anew(samples.add, project.pk, "Sum", numbers=[number]).pk)
        Job.objects.filter(pk=job.pk).update(heartbeat_at=timezone.now() - timedelta(seconds=silent_for))
    # The last one is alive, and says so while the command waits.
    beat = partial(Job.objects.filter(pk=job.pk).update, heartbeat_at=timezone.now() + timedelta(seconds=1))
    monkeypatch.setattr(running, "time", SimpleNamespace(sleep=lambda _: beat()))
    running.run_here(samples.add, project.pk, "Sum", numbers=[1])
    assert [job.state for job in Job.objects.order_by("pk")] == ["cancelled", "running", "running", "done"]


def test_an_attempt_that_lost_its_job_writes_nothing(project, tmp_path):
    job = running.start(samples.write_ten_targets, project.pk, "Ten", project_id=project.pk, gate=str(tmp_path))
    stalled = running.claim(job.pk)
    Job.objects.update(state=Job.State.QUEUED)
    running.claim(job.pk)
    with pytest.raises(Interrupted):
        running.execute(stalled)
    assert not project.targets.exists()
    assert Job.objects.get().state == "running"


def test_a_job_is_lost_only_once_two_patrols_have_found_it_equally_silent(project):
    running.claim(running.start(samples.add, project.pk, "Sum", numbers=[]).pk)
    foreman = Foreman()
    for minutes, state in [(60, "running"), (59, "running"), (None, "queued")]:  # At first, a clock that is behind.
        if minutes:
            Job.objects.update(heartbeat_at=timezone.now() - timedelta(minutes=minutes))
        foreman.recover_lost()
        assert Job.objects.get().state == state


def meet_a_full_disk(job):
    with pytest.raises(OSError):
        running.execute(running.claim(job.pk), in_worker=True)
    job.refresh_from_db()


@pytest.fixture
def disk_filler(project, tmp_path):
    gate = str(tmp_path / "gate")
    return running.start(samples.write_ten_targets, project.pk, "", project_id=project.pk, gate=gate, fills_disk=True)


def test_a_job_waits_out_a_full_disk_and_keeps_its_work(project, disk_filler, tmp_path):
    meet_a_full_disk(disk_filler)
    assert (disk_filler.state, disk_filler.error, project.targets.count()) == ("queued", DISK_IS_FULL, 5)
    (tmp_path / "gate").touch()
    run_queued_jobs()
    assert list(Job.objects.values_list("state", "error")) == [("done", "")]


def test_a_job_set_back_too_often_takes_its_work_back_and_says_why(project, disk_filler):
    for _ in range(MAX_SETBACKS):
        meet_a_full_disk(disk_filler)
    with pytest.raises(Cancelled):
        run_queued_jobs()
    assert list(Job.objects.values_list("state", "error")) == [("failed", DISK_IS_FULL)]
    assert not project.targets.exists()


def test_a_job_that_crashes_even_while_taking_its_work_back_fails(project):
    job = running.start(samples.add, project.pk, "Sum", numbers=[])
    for _ in range(MAX_SETBACKS + 1):
        Job.objects.held_by(running.claim(job.pk)).set_back(CRASHED)
    assert list(Job.objects.values_list("state", "error")) == [("failed", CRASHED)]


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
