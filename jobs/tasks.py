from celery import shared_task

from jobs.worker import inbox


@shared_task(name="jobs.run")
def run(job_id: int) -> None:
    inbox.put(job_id)
