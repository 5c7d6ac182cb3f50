"""The OpenAPI document."""

from functools import cache
from importlib import import_module
from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import SchemaGenerator
from rest_framework.request import Request
from rest_framework.response import Response

from towards.api.operations import Endpoint
from towards.api.reading import TokenAuthentication
from towards.api.routing import URLCONF


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = TokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, Any]:
        return {"type": "http", "scheme": "bearer", "description": "From /tokens/, or from `towards token USER`."}


class SchemaView(Endpoint):
    authentication_classes: list[Any] = []
    schema = None

    def get(self, request: Request) -> Response:
        return Response(document())


@cache
def document() -> dict[str, Any]:
    made: dict[str, Any] = SchemaGenerator(urlconf=URLCONF).get_schema(public=True)
    for name, component in made["components"]["schemas"].items():
        if name.endswith("Request"):
            component["additionalProperties"] = False
        component.pop("description", None)  # A base class's docstring, which is for its readers.
    subjects = dict.fromkeys(each["tags"][0] for methods in made["paths"].values() for each in methods.values())
    made["tags"] = [
        {"name": name, "description": import_module(f"towards.api.subjects.{name}").__doc__} for name in subjects
    ]
    return made
