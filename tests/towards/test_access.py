"""Every route of a project, as everyone who should be kept from it."""

import re

import pytest
from django.urls import URLPattern, get_resolver

from annotate.models import Role

OUTSIDE_PROJECTS = {
    "home",
    "projects",
    "welcome",
    "sign-in",
    "sign-out",
    "password",
    "password-reset",
    "accounts",
    "health",
    "invitation",
}


def routes(patterns=None, prefix=""):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(entry, URLPattern):
            yield f"/{prefix}{entry.pattern}", entry
        else:
            yield from routes(entry.url_patterns, f"{prefix}{entry.pattern}")


def project_routes():
    for route, entry in routes():
        if entry.name not in OUTSIDE_PROJECTS:
            yield re.sub("<[^>]+>", "1", route.replace("<slug:slug>", "study")), entry.callback.minimum_role


def test_annotators_reach_only_the_labelling_pages():
    assert all(re.match("/p/study/(label/|$)", path) for path, role in project_routes() if role == Role.ANNOTATOR)


@pytest.mark.parametrize("method", ["get", "post"])
def test_every_route_keeps_out_those_it_should(method, client, client_of, annotator, adjudicator, outsider):
    below = {Role.ANNOTATOR: client_of(annotator), Role.ADJUDICATOR: client_of(adjudicator)}
    stranger = client_of(outsider)
    for path, minimum in project_routes():
        assert getattr(client, method)(path).url.startswith("/sign-in/"), path
        assert getattr(stranger, method)(path).status_code == 404, path
        for role, member in below.items():
            assert role >= minimum or getattr(member, method)(path).status_code == 403, path


def test_no_page_of_an_empty_project_fails(owner, client_of):
    client = client_of(owner)
    for path, _ in project_routes():
        assert client.get(path).status_code < 500, path
        assert client.post(path).status_code < 500, path
