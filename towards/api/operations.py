"""An operation is a plain function. Its decorator checks the role, reads the request and shapes the response.

The schema is written from the same declaration, so it cannot say anything else.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from inspect import getdoc
from typing import Any
from urllib.parse import urlencode

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpResponseBase, QueryDict
from django.urls import URLPattern, path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.access import membership_of, public_address, require_role
from annotate.models import Membership, Project, Role
from annotate.paging import Page, page_by_key
from towards.api.errors import ERRORS, ErrorSerializer, respond_to
from towards.api.fields import Input
from towards.api.reading import StrictFormParser, StrictJSONParser, TokenAuthentication

Shape = type[serializers.Serializer]


@dataclass
class Call:
    """`query` and `body` are checked, and hold only what was given or has a default."""

    request: Request
    user: User
    query: dict[str, Any]
    body: dict[str, Any]
    member: Membership | None

    @property
    def membership(self) -> Membership:
        assert self.member, "The operation declares no role."
        return self.member

    @property
    def project(self) -> Project:
        return self.membership.project

    def given(self, **lookups: str) -> dict[str, Any]:
        """Arguments for `filter`, from the lookup of each parameter that the query may have."""
        return {lookup: self.query[name] for name, lookup in lookups.items() if name in self.query}

    @property
    def place(self) -> QueryDict:
        """The cursor, as annotate.paging takes it."""
        return QueryDict(urlencode({"after": self.query.get("cursor", "")}))

    def page(self, rows: QuerySet[Any], *order: str) -> dict[str, Any]:
        return self.listing(page_by_key(rows, self.place, order or ("pk",), self.query["limit"]))

    def listing(self, page: Page[Any]) -> dict[str, Any]:
        return {"results": page.rows, "next": self.address_at(page.after) if page.after else None}

    def address_at(self, cursor: object) -> str:
        (query := self.request.query_params.copy())["cursor"] = cursor
        return f"{public_address(self.request)}{self.request.path}?{query.urlencode()}"


@cache
def page_of(shape: Shape) -> Shape:
    fields = {
        "results": shape(many=True),
        "next": serializers.CharField(allow_null=True, help_text="The address of the next page. Null on the last."),
    }
    return type(inline_serializer(f"{shape.__name__.removesuffix('Serializer')}Page", fields))


@dataclass(frozen=True)
class Operation:
    function: Callable[..., Any]
    role: Role | None
    gives: Shape | tuple[str, ...] | None = None  # A tuple holds the media types of a download.
    query: Shape = Input
    body: Shape | None = None
    status: int = 200
    errors: tuple[int, ...] = ()  # Those that follow neither from the role nor from there being a body.

    def respond(self, request: Request, slug: str = "", **ids: Any) -> HttpResponseBase:
        membership = None
        if self.role:
            require_role(membership := membership_of(request.user, slug), self.role)
        query = _checked(self.query, request.query_params)
        body = _checked(self.body, request.data) if self.body else {}
        result = self.function(Call(request, request.user, query, body, membership), **ids)
        if isinstance(self.gives, tuple):
            return result
        return Response(self.gives(result).data, self.status) if self.gives else Response(status=204)

    def handler(self) -> Callable[..., HttpResponseBase]:
        summary, _, description = (getdoc(self.function) or "").partition("\n\n")
        return extend_schema(
            operation_id=self.function.__name__,
            summary=summary.removesuffix("."),
            description=description,
            tags=[self.function.__module__.rpartition(".")[2]],
            parameters=[self.query] if self.query().fields else [],
            request=self.body,
            responses=self._responses(),
            extensions={"x-role": self.role.name.lower()} if self.role else {},
        )(lambda view, request, **ids: self.respond(request, **ids))

    def _responses(self) -> dict[Any, Any]:
        statuses = {400, 401, 503, *self.errors, *([413, 415, 422] if self.body else [])}
        statuses |= {404} if self.role else set()
        statuses |= {403} if self.role and self.role > Role.ANNOTATOR else set()
        errors = {status: OpenApiResponse(ErrorSerializer, ERRORS[status][1]) for status in sorted(statuses)}
        if isinstance(self.gives, tuple):
            return {(200, media): OpenApiResponse(OpenApiTypes.BINARY, "The file.") for media in self.gives} | errors
        if not self.gives:
            return {204: OpenApiResponse(None, "Done.")} | errors
        meaning = {200: "Done.", 201: "Created.", 202: "Handed to a job."}[self.status]
        return {self.status: OpenApiResponse(self.gives, meaning)} | errors


def operation(role: Role | None, **declared: Any) -> Callable[[Callable[..., Any]], Operation]:
    """For `function(call, **ids)`, whose docstring is its reference. With no role, it lies outside every project."""
    return lambda function: Operation(function, role, **declared)


def _checked(shape: Shape, data: Any) -> dict[str, Any]:
    (reader := shape(data=data)).is_valid(raise_exception=True)
    return dict(reader.validated_data)


class AnyAccept(DefaultContentNegotiation):
    def select_renderer(self, request: Request, renderers: list[Any], *_: Any) -> tuple[Any, str]:
        """The address alone says what comes back."""
        return renderers[0], renderers[0].media_type


class Endpoint(APIView):
    authentication_classes = [TokenAuthentication]
    permission_classes: list[Any] = []  # Each operation checks its own role.
    renderer_classes = [JSONRenderer]
    content_negotiation_class = AnyAccept
    http_method_names = ["get", "head", "post", "put", "patch", "delete"]

    def handle_exception(self, error: Exception) -> HttpResponseBase:
        if response := respond_to(error):
            return response
        raise error


def route(pattern: str, **operations: Operation) -> URLPattern:
    """An address, with the operation of each of its methods. It is named after the first."""
    fields = [field for each in operations.values() if each.body for field in each.body().fields.values()]
    files = [field for field in fields if isinstance(field, serializers.FileField)]
    parsers = [] if any(file.required for file in files) else [StrictJSONParser]
    members = {method: each.handler() for method, each in operations.items()}
    view = type("View", (Endpoint,), members | {"parser_classes": parsers + [StrictFormParser] * bool(files)})
    return path(pattern, view.as_view(), name=f"api-{next(iter(operations.values())).function.__name__}")  # type: ignore[attr-defined]
