from django.conf import settings
from django.db import OperationalError
from django.http import HttpRequest, JsonResponse

from jobs.models import Worker
from jobs.outages import disk_is_full


def health(request: HttpRequest) -> JsonResponse:
    """For monitors, without a sign-in. The status is 200 while people can label, which needs no worker or broker."""
    try:
        workers = Worker.count_alive()
    except OperationalError:
        workers = None
    database, disk = workers is not None, not disk_is_full()
    report = {"database": database, "disk": disk, "broker": _broker_answers(), "workers": workers}
    return JsonResponse(report, status=200 if database and disk else 503)


def _broker_answers() -> bool:
    if not settings.BROKER_URL:
        return True
    from towards.celery import app

    try:
        with app.connection_for_write() as broker:
            broker.connect()
    except Exception:  # Each transport has errors of its own.
        return False
    return True
