"""The schema, the reference that is made from it, and what holds for every list."""

import re
import subprocess
import sys

from django.db import connection
from django.test.utils import CaptureQueriesContext
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema

from tests.processes import ROOT
from tests.towards.api.calling import described
from tests.towards.routes import ANNOTATOR, API
from tests.towards.walking import address, known_routes, methods_of
from towards.api.schema import document

ROLES = dict(enumerate(("annotator", "adjudicator", "owner"), ANNOTATOR))


def test_the_schema_needs_no_token_and_is_valid(client):
    schema = client.get("/api/schema/").json()
    validate_schema(schema)
    assert not GENERATOR_STATS, "the generator warned"
    assert all(each["security"] == [{"token": []}] for methods in schema["paths"].values() for each in methods.values())


def test_it_has_every_operation_with_the_role_that_is_enforced(built_world):
    for name, pattern, route in known_routes():
        for method, level in methods_of(route).items() if name in API and name != "api-schema" else ():
            path = address(pattern, route, built_world.ids).partition("?")[0]
            assert described(method, path).get("x-role") == ROLES.get(level), (method, name)


def test_the_reference_shows_every_operation_and_loads_nothing_from_elsewhere(client):
    overview = client.get("/api/docs/").text
    pages = "".join(client.get(path).text for path in set(re.findall(r'href="(/api/docs/\w+/)"', overview)))
    for each in (each for methods in document()["paths"].values() for each in methods.values()):
        assert f'#{each["operationId"]}"' in overview
        assert f'id="{each["operationId"]}"' in pages
    assert re.findall(r'(?:src|href)="(?:\w+:|//)|<style|style=|<script>', overview + pages) == []
    assert "From 1 to 200,000" in pages


def test_every_list_pages_without_gaps_in_a_number_of_queries_that_ignores_its_length(world, full):
    def queries(path):
        with CaptureQueriesContext(connection) as made:
            full.get(path)
        return len(made)

    long_lists = 0
    for name, pattern, route in known_routes():
        path = address(pattern, route, world.ids) if name in API and route.get else ""
        if path and "limit" in [
            each["name"] for each in described("get", path.partition("?")[0]).get("parameters", ())
        ]:
            path += "&" if "?" in path else "?"
            everything = full.get(f"{path}limit=1000")["results"]
            assert queries(f"{path}limit={max(len(everything) - 1, 1)}") == queries(f"{path}limit=1"), name
            assert full.rows(f"{path}limit={len(everything) // 3 + 1}") == everything, name
            long_lists += len(everything) > 1
    assert long_lists >= 12


LOADING = """
import django, sys
django.setup()
import towards.urls
assert "rest_framework" not in sys.modules
before = set(sys.modules)
import towards.api.urls, towards.api.reference
towards.api.reference.subjects()
print(*{name.partition(".")[0] for name in set(sys.modules) - before})
"""


def test_pages_do_not_load_the_api_and_the_api_loads_no_model(monkeypatch):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.settings")
    loaded = subprocess.run([sys.executable, "-c", LOADING], cwd=ROOT, capture_output=True, text=True, check=True)
    heavy = {"numpy", "scipy", "sklearn", "spacy", "numba", "onnxruntime", "torch", "matplotlib", "networkx"}
    assert set(loaded.stdout.split()) & (heavy | {"rest_framework"}) == {"rest_framework"}
