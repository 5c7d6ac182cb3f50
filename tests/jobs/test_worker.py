"""Real workers, on the embedded broker and on Redis."""

import subprocess
from datetime import timedelta

import pytest
from celery import Celery
from django.urls import reverse
from django.utils import timezone

from benchmarks.measuring import free_port
from jobs import running
from jobs.models import Job, Worker
from tests.jobs import samples
from tests.needs import program
from tests.processes import wait_until


@pytest.fixture(params=["embedded", "redis"])
def start_worker(request, towards, monkeypatch, tmp_path):
    if request.param == "embedded":
        yield lambda: towards("worker")
        return
    port = free_port()
    url = f"redis://127.0.0.1:{port}/0"
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--dir", tmp_path, "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as redis:
        monkeypatch.setattr("towards.celery.app", Celery(broker=url, set_as_current=False))
        yield lambda: towards("worker", CELERY_BROKER_URL=url)
        redis.kill()


def start_and_reach_the_gate(project, gate):
    job = running.start(samples.write_ten_targets, project.pk, "Ten", project_id=project.pk, gate=str(gate))
    wait_until(Job.objects.filter(pk=job.pk, stage="Waiting", done=5, total=10).exists)
    return job


def test_a_killed_workers_job_resumes_without_duplicates(start_worker, project, owner, client_of, tmp_path):
    first = start_worker()
    job = start_and_reach_the_gate(project, tmp_path / "gate")
    first.kill()
    first.stdout.read()  # The job's process shares its output, and ends with it.
    Worker.objects.update(heartbeat_at=timezone.now() - timedelta(minutes=1))  # Spares the wait for its silence.
    assert "No worker is running" in client_of(owner).get(reverse("job", args=["study", job.pk])).text

    (tmp_path / "gate").touch()
    start_worker()
    wait_until(Job.objects.filter(state="done", attempt=2).exists)
    assert sorted(project.targets.values_list("name", flat=True)) == list("0123456789")


def test_a_message_starts_a_job_that_the_patrol_would_leave_waiting(start_worker, project):
    start_worker()
    fields = {"function": "tests.jobs.samples.add", "arguments": {"numbers": [4]}, "setbacks": 1}
    job = Job.objects.create(project_id=project.pk, heartbeat_at=timezone.now() + timedelta(hours=1), **fields)
    wait_until(lambda: running.send(job.pk) or Job.objects.filter(state="done").exists())


def test_a_short_job_passes_four_long_ones_and_a_cancelled_one_makes_room(worker, project):
    long_jobs = [running.start(samples.wait, project.pk, "Training", number=number) for number in range(4)]
    running.start(samples.add, project.pk, "Sum", numbers=[1, 2])
    wait_until(Job.objects.filter(state="done", result={"sum": 3}).exists)
    states = Job.objects.order_by("pk").values_list("state", flat=True)
    assert list(states.all()) == ["running", "running", "queued", "queued", "done"]
    running.cancel(long_jobs[0])
    wait_until(lambda: list(states.all()) == ["cancelled", "running", "running", "queued", "done"])

    worker.terminate()
    assert worker.wait(timeout=60) == 0
    assert list(states.all()) == ["cancelled", "queued", "queued", "queued", "done"]
    assert not Worker.objects.exists()


def test_a_job_with_no_message_and_a_crash_still_ends(worker, project):
    Job.objects.create(project_id=project.pk, function="tests.jobs.samples.crash_once")
    assert wait_until(Job.objects.filter(state="done").first).setbacks == 1


def test_a_second_worker_takes_chunks(start_worker, project):
    start_worker()
    start_worker()
    running.start(samples.share_targets, project.pk, "Six", project_id=project.pk, count=6, processes=2)
    wait_until(Job.objects.filter(state="done").exists)
    assert sorted(project.targets.values_list("key", flat=True)) == list("012345")
    assert project.targets.values("name").distinct().count() == 2
