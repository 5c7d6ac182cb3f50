"""Real workers, on the embedded broker and on Redis."""

import subprocess
from datetime import timedelta

import pytest
from celery import Celery
from django.urls import reverse
from django.utils import timezone

from benchmarks.server import free_port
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
    first.wait()
    for model in (Job, Worker):  # Spares the test the wait for the silence to grow.
        model.objects.update(heartbeat_at=timezone.now() - timedelta(minutes=1))
    assert "No worker is running" in client_of(owner).get(reverse("job", args=["study", job.pk])).text

    (tmp_path / "gate").touch()
    start_worker()
    wait_until(Job.objects.filter(state="done", attempt=2).exists)
    assert sorted(project.targets.values_list("name", flat=True)) == list("0123456789")


def test_a_short_job_passes_a_long_one_which_is_then_cancelled(start_worker, project, tmp_path):
    start_worker()
    long_job = start_and_reach_the_gate(project, tmp_path / "gate")
    running.start(samples.add, project.pk, "Sum", numbers=[1, 2])
    wait_until(Job.objects.filter(state="done", result={"sum": 3}).exists)
    running.cancel(long_job)
    wait_until(Job.objects.filter(state="cancelled").exists)
    assert not project.targets.exists()


def test_a_job_whose_message_was_lost_still_runs(worker, project):
    Job.objects.create(project_id=project.pk, function="tests.jobs.samples.add", arguments={"numbers": [4]})
    assert wait_until(Job.objects.filter(state="done").first).result == {"sum": 4}


def test_a_stopped_worker_hands_its_job_back(worker, project, tmp_path):
    start_and_reach_the_gate(project, tmp_path / "gate")
    worker.terminate()
    worker.wait(timeout=60)
    assert Job.objects.get().state == "queued"
    assert project.targets.count() == 5
