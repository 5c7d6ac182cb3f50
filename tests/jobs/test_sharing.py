import pytest

from jobs import running, sharing
from jobs.errors import Interrupted
from jobs.models import Chunk, Job
from tests.building import run_queued_jobs
from tests.jobs import samples


@pytest.fixture
def job(project):
    return running.start(samples.share_targets, project.pk, "Five", project_id=project.pk, count=5)


def before_the_jobs_own_work(monkeypatch, action):
    work, actions = samples.write_targets, [action]

    def write_targets(turns, **arguments):
        while actions:
            actions.pop()()
        work(turns, **arguments)

    monkeypatch.setattr(samples, "write_targets", write_targets)


def test_a_job_does_the_chunk_of_a_stalled_helper_whose_result_is_then_refused(project, job, monkeypatch):
    helper, held = sharing.Turns(job.pk), []
    before_the_jobs_own_work(monkeypatch, lambda: held.append(next(iter(helper))))
    monkeypatch.setattr(sharing, "PATIENCE_SECONDS", 0)
    run_queued_jobs()
    assert list(project.targets.order_by("pk").values_list("key", flat=True)) == list("12340")
    assert not helper.finish(held[0])
    assert not Chunk.objects.exists()


def test_an_attempt_does_not_take_a_failed_jobs_missing_chunks_for_done(job, monkeypatch):
    def fail_elsewhere():
        Job.objects.update(state=Job.State.FAILED)
        Chunk.objects.all().delete()

    before_the_jobs_own_work(monkeypatch, fail_elsewhere)
    with pytest.raises(Interrupted):
        run_queued_jobs()
