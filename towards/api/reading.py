"""Read a request's token and its body."""

from typing import IO, Any

import orjson
from django.contrib.auth.models import User
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated, ParseError
from rest_framework.parsers import DataAndFiles, JSONParser, MultiPartParser
from rest_framework.request import Request

from towards.api.tokens import holder_of

MAX_DEPTH = 10


class TokenAuthentication(BaseAuthentication):
    """Cookies count for nothing, so another site cannot make a browser call the API."""

    def authenticate(self, request: Request) -> tuple[User, None]:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() not in ("bearer", "token"):
            raise NotAuthenticated("Send the header “Authorization: Bearer TOKEN”. Make a token at /tokens/.")
        if not (user := holder_of(secret.strip())):
            raise AuthenticationFailed("This token is unknown, or has been revoked.")
        return user, None


class StrictJSONParser(JSONParser):
    """Lets through only what both databases can store. orjson itself refuses NaN and lone surrogates."""

    def parse(self, stream: IO[bytes], *_: Any) -> dict[str, Any]:
        try:
            body = orjson.loads(stream.read())
        except orjson.JSONDecodeError as error:
            raise ParseError(f"The body is not JSON: {error}.") from error
        if not isinstance(body, dict):
            raise ParseError("The body should be one JSON object.")
        _check(body, MAX_DEPTH)
        return body


class StrictFormParser(MultiPartParser):
    def parse(self, *arguments: Any) -> DataAndFiles:
        """Django finds no part in a broken form, which must not pass for a wish for the defaults."""
        form = super().parse(*arguments)
        if not (form.data or form.files):
            raise ParseError("The form is empty, or was cut short.")
        return form


def _check(value: Any, levels_left: int) -> None:
    if isinstance(value, str) and "\0" in value:
        raise ParseError("The body holds a NUL character.")
    if isinstance(value, dict | list):
        if not levels_left:
            raise ParseError(f"The body is nested more than {MAX_DEPTH} deep.")
        for inner in [*value, *value.values()] if isinstance(value, dict) else value:
            _check(inner, levels_left - 1)
