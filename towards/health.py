from django.db import OperationalError
from django.http import HttpRequest, JsonResponse

from jobs.models import Worker


def health(request: HttpRequest) -> JsonResponse:
    """For monitors, without a sign-in. A missing worker is reported, but people can still label."""
    try:
        workers = Worker.count_alive()
    except OperationalError:
        return JsonResponse({"database": False, "workers": None}, status=503)
    return JsonResponse({"database": True, "workers": workers})
