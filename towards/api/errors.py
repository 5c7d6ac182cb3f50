"""The one shape of every error, whichever layer raised it."""

import sys
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core.exceptions import BadRequest, RequestDataTooBig
from django.db import OperationalError
from django.http import HttpRequest, JsonResponse
from rest_framework import exceptions, serializers

from jobs.errors import UserError
from jobs.outages import summarise

# Each status has one code.
ERRORS = {
    400: ("invalid", "The request is malformed, or a field or parameter is wrong."),
    401: ("unauthenticated", "The token is missing, unknown or revoked."),
    403: ("forbidden", "Your role in the project does not allow it."),
    404: ("not_found", "There is nothing here. It may have been deleted, or belong to another team's project."),
    405: ("method_not_allowed", "The address does not take this method."),
    409: ("not_ready", "A job is preparing the answer. Ask again when it is done."),
    413: ("too_large", f"A JSON body can have at most {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes."),
    415: ("unsupported_media_type", "The body must be JSON or, for a file, multipart/form-data."),
    422: ("refused", "The request is well formed, but cannot be carried out. The message says why."),
    500: ("server_error", "Something went wrong. The server's terminal shows the cause."),
    503: ("unavailable", "The database cannot be reached, or the disk is full. Try again shortly."),
}


class NotReady(exceptions.APIException):
    status_code = 409


class ProblemSerializer(serializers.Serializer):
    code = serializers.ChoiceField([code for code, _ in ERRORS.values()])
    message = serializers.CharField(help_text="For a person to read.")
    fields = serializers.DictField(
        child=serializers.CharField(), help_text="What is wrong with each field, by a path such as `texts.0.target`."
    )


class ErrorSerializer(serializers.Serializer):
    error = ProblemSerializer()


def error_response(status: int, message: object = "", fields: dict[str, str] | None = None) -> JsonResponse:
    code, usual = ERRORS[status]
    problem = {"code": code, "message": str(message) or usual, "fields": fields or {}}
    return JsonResponse(
        {"error": problem}, status=status, headers={"WWW-Authenticate": "Bearer"} if status == 401 else {}
    )


def respond_to(error: Exception) -> JsonResponse | None:
    """None for what Django is to pass to the handlers below."""
    if isinstance(error, exceptions.ValidationError):
        fields = dict(_flattened(error.detail))
        path, first = next(iter(fields.items()))
        fields.pop("", None)
        return error_response(400, f"{path}: {first}" if path else first, fields)
    if isinstance(error, exceptions.APIException):
        return error_response(error.status_code, error.detail)
    if isinstance(error, RequestDataTooBig):
        return error_response(413)
    return error_response(422, error) if isinstance(error, UserError) else None


def _flattened(detail: Any, *path: str) -> Iterator[tuple[str, str]]:
    if isinstance(detail, list) and detail and isinstance(detail[0], str):
        yield ".".join(path), " ".join(detail)
        return
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        yield from _flattened(inner, *path, *([] if key == "non_field_errors" else [str(key)]))


def bad_request(request: HttpRequest, exception: Exception) -> JsonResponse:
    otherwise = "The request is malformed, or came by an address that the server was not started with (--url)."
    return error_response(400, exception if type(exception) is BadRequest else otherwise)


def forbidden(request: HttpRequest, exception: Exception) -> JsonResponse:
    return error_response(403, exception)


def not_found(request: HttpRequest, exception: Exception) -> JsonResponse:
    return error_response(404, "" if request.resolver_match else "The API has no such address. /api/docs/ lists them.")


def server_error(request: HttpRequest) -> JsonResponse:
    if isinstance(error := sys.exception(), OperationalError | OSError):
        return error_response(503, summarise(error))
    return error_response(500)
