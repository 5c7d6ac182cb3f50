"""The pages that say what went wrong."""

import sys

from django.core.exceptions import BadRequest
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from jobs.outages import summarise


def _problem(request: HttpRequest | None, status: int, title: str, explanation: object) -> HttpResponse:
    return render(request, "problem.html", {"title": title, "explanation": explanation}, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    explanation = "It is too large or malformed, or came by an address that the server was not started with (--url)."
    return _problem(
        request, 400, "That request cannot be read", exception if type(exception) is BadRequest else explanation
    )


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _problem(request, 403, "This page is not open to you", exception)


def stale_form(request: HttpRequest, reason: str) -> HttpResponse:
    return _problem(request, 403, "That form has expired", "Go back, reload the page and send it again.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _problem(
        request, 404, "There is nothing here", "It may have been deleted, or belong to another team's project."
    )


def server_error(request: HttpRequest) -> HttpResponse:
    # Rendered without the request, whose user would have to come from the database.
    if isinstance(error := sys.exception(), OperationalError | OSError):
        return _problem(None, 503, "The server cannot do that just now", summarise(error))
    return _problem(None, 500, "Something went wrong", "The server's terminal shows the cause.")
