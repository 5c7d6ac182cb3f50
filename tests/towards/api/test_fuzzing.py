"""Requests generated from the schema, valid and malformed, never give a 500, and the responses fit the schema."""

import os
from collections import Counter

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from django.urls import resolve
from hypothesis import Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.towards.routes import API
from tests.towards.walking import filled
from towards.api.routing import URLCONF

EXAMPLES = int(os.environ.get("TOWARDS_FUZZ_EXAMPLES", "3"))
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
IDS = {name: f"{name}_id" for name in ("target", "batch", "model", "annotator")} | {"item": "leased_id"}


@pytest.fixture
def schema(world):
    """Of the application in this process, whose requests must leave the test's transaction open."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/schema/", get_wsgi_application())
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def with_real_ids(given, ids):
    """Half of the time, since a random id gets no further than a 404."""
    for name in IDS.keys() & given.keys() if isinstance(given, dict) else ():
        if type(given[name]) is int and given[name] % 2:
            given[name] = ids[IDS[name]]


def fuzz(operation, mode, world, statuses):
    route = API[resolve(operation.path.format_map(world.ids), URLCONF).url_name]
    ids = world.ids | filled(route.path, world.ids)
    path = {parameter.name: ids[parameter.name] for parameter in operation.path_parameters}
    is_annotators = operation.definition.raw.get("x-role") == "annotator"
    headers = {"Authorization": world.credentials("annotator" if is_annotators else "owner")["Authorization"]}

    # Shrinking would take minutes, and the failure prints its request anyway.
    @settings(max_examples=EXAMPLES, phases=[Phase.generate])
    @given(operation.as_strategy(mode, path_parameters=path, headers=headers))
    def send(case):
        with_real_ids(case.query, ids)
        with_real_ids(case.body, ids)
        with world.untouched():
            response = case.call()
        statuses[response.status_code // 100] += 1
        case.validate_response(response, checks=CHECKS)

    send()


@pytest.mark.parametrize("mode", [GenerationMode.POSITIVE, GenerationMode.NEGATIVE], ids=["valid", "malformed"])
def test_no_request_gives_a_500_or_an_undescribed_response(schema, world, mode):
    statuses = Counter()
    for operation in (result.ok() for result in schema.get_all_operations()):
        if mode == GenerationMode.POSITIVE or operation.query or operation.body:
            fuzz(operation, mode, world, statuses)
    assert statuses[2 if mode == GenerationMode.POSITIVE else 4] > 60
