"""The Celery app. A message carries only a job's id; the Job row is the truth."""

from celery import Celery
from django.conf import settings

from jobs.worker import THREADS

app = Celery("towards", broker=settings.BROKER_URL, include=["jobs.tasks"])
app.conf.update(
    # The prefork pool fails on Windows and macOS. Heavy steps start processes of their own.
    worker_pool="threads",
    worker_concurrency=THREADS,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    task_ignore_result=True,
    task_publish_retry=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    # A page that sends a job must not wait on a broker that is down: a worker sends the job again later.
    broker_transport_options={"max_retries": 0},
)
