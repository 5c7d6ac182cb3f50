"""What holds for every request and response."""

from collections.abc import Callable

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse


def guard(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def respond(request: HttpRequest) -> HttpResponse:
        # PostgreSQL cannot compare text that holds a NUL, so no view should meet one.
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            raise BadRequest("The address holds a NUL character.")
        response = get_response(request)
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response

    return respond
