"""The Celery app. A message carries only a job's id; the Job row is the truth."""

from celery import Celery
from django.conf import settings

# Without Celery's fix-ups for Django, which would import every page and put the working folder on the path.
app = Celery("towards", broker=settings.BROKER_URL or "localhost", include=["jobs.tasks"], fixups=[])
app.conf.update(
    broker_transport=None if settings.BROKER_URL else "towards.broker:Transport",
    # The one task only hands an id to jobs/worker.py, which starts the processes.
    worker_pool="solo",
    worker_enable_remote_control=False,
    task_ignore_result=True,
    task_publish_retry=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    # A page that sends a job must not wait on a broker that is down: a worker finds the job anyway.
    broker_transport_options={"max_retries": 0, "socket_connect_timeout": 2, "socket_timeout": 5},
)
