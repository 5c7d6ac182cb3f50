"""Whatever goes wrong, and wherever, the answer has one shape."""

import errno
import json

import pytest
from django.db import OperationalError, connection

from tests.towards.api.calling import STUDY, validator
from towards.api.errors import ERRORS
from towards.serving import Application

JSON = "application/json"


def error_of(response):
    validator("#/components/schemas/Error").validate(body := response.json())
    assert body["error"]["code"] == ERRORS[response.status_code][0]
    return response.status_code, body["error"]["message"]


@pytest.mark.parametrize(
    ("body", "content_type", "status", "words"),
    [
        ('{"name": ', JSON, 400, "not JSON"),
        (b'{"name": "\xff"}', JSON, 400, "not JSON"),
        ('{"name": "\\ud83d"}', JSON, 400, "not JSON"),
        ('{"name": NaN}', JSON, 400, "not JSON"),
        ('{"name": 1' + "0" * 5000 + "}", JSON, 400, "not JSON"),
        ("[" * 100_000, JSON, 400, "not JSON"),
        ('{"name": ' + "[" * 1000 + "]" * 1000 + "}", JSON, 400, "nested"),
        ('{"name": "a\\u0000"}', JSON, 400, "NUL"),
        ('{"\\u0000": "a"}', JSON, 400, "NUL"),
        ("null", JSON, 400, "one JSON object"),
        ("", JSON, 400, "name: This field is required"),
        ('{"name": "Zorp", "alias": []}', JSON, 400, "alias: This name is unknown. The names here are: name, aliases"),
        ('{"name": "Zorp", "aliases": ["Z", {}]}', JSON, 400, "aliases.1: Not a valid string"),
        ('{"name": "Zorp", "aliases": [1850000000000000001]}', JSON, 400, "aliases: Expected a string"),
        (json.dumps({"name": "x" * 3_000_000}), JSON, 413, "at most 2,621,440 bytes"),
        ("name=Zorp", "application/x-www-form-urlencoded", 415, "media type"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_body_is_named_and_changes_nothing(api, project, body, content_type, status, words):
    got, message = error_of(api.client.generic("POST", f"{STUDY}targets/", body, content_type))
    assert (got, words in message, project.targets.count()) == (status, True, 0), message


@pytest.mark.parametrize(
    ("method", "path", "status", "words"),
    [
        ("GET", "/api/nothing/", 404, "no such address"),
        ("POST", "/api/nothing", 404, "no such address"),
        ("GET", "/api/projects/absent/", 404, "nothing here"),
        ("GET", f"{STUDY}items/{10**30}/", 404, "nothing here"),
        ("DELETE", f"{STUDY}gold/{10**30}/", 404, "nothing here"),
        ("POST", f"{STUDY}queue/{10**30}/skip/", 404, "nothing here"),
        ("PUT", f"{STUDY}targets/", 405, "not allowed"),
        ("POST", "/api/schema/", 405, "not allowed"),
        ("GET", f"{STUDY}items/?q=%00", 400, "NUL"),
        ("GET", f"{STUDY}items/?target={10**30}", 400, "target: "),
        ("GET", f"{STUDY}items/?lable=positive", 400, "lable: This name is unknown"),
        ("GET", f"{STUDY}items/?target=", 400, "target: It is empty"),
        ("GET", f"{STUDY}items/?target=1&target=2", 400, "only once"),
        ("GET", f"{STUDY}items/?limit=1001", 400, "limit: "),
        ("GET", f"{STUDY}items/?cursor=1_2", 400, "not one of this list"),
        ("GET", f"{STUDY}items/?{'q=1&' * 2000}", 400, "malformed"),
        ("GET", f"{STUDY}shares/", 422, "no predictions yet"),
    ],
    ids=lambda value: str(value)[:50],
)
def test_a_bad_address_is_named(api, method, path, status, words):
    got, message = error_of(api.client.generic(method, path))
    assert (got, words in message) == (status, True), message


def test_every_wrong_field_is_listed(api):
    error = api.post("batches/", 400, size=0, targets=[1, "x"], answers=None)
    assert sorted(error["fields"]) == ["answers", "size", "targets.1"]


def test_a_number_must_be_finite(api):
    assert "seconds" in api.post("answers/", 400, item=1, label="neutral", seconds="nan")["fields"]


def test_a_broken_upload_is_named(api):
    cut_short = api.client.generic("POST", f"{STUDY}imports/", "--x\r\nContent-", "multipart/form-data; boundary=x")
    assert error_of(cut_short) == (400, "The form is empty, or was cut short.")
    assert error_of(api.client.generic("POST", f"{STUDY}imports/", "x", "multipart/form-data"))[0] == 400


@pytest.mark.parametrize("charset", ["hex", "utf-16", "unicode_escape"])
def test_a_claimed_charset_changes_nothing(rf, charset):
    environ = rf.generic("POST", "/?a=%5Cud83d", "b=%C3%A9", "application/x-www-form-urlencoded").environ
    environ["CONTENT_TYPE"] += f"; charset={charset}"
    request = Application.request_class(environ)
    assert (request.GET["a"], request.POST["b"]) == ("\\ud83d", "é")


def test_a_host_that_is_not_ours(api):
    assert error_of(api.client.get(STUDY, headers={"Host": "other.example"}))[0] == 400


def test_a_forgotten_slash_keeps_the_method(api):
    response = api.client.post("/api/projects", {"name": "New"}, JSON, follow=True)
    assert (response.redirect_chain, response.json()["slug"]) == ([("/api/projects/", 308)], "new")


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        (OperationalError("no route to db.internal"), 503, "The database cannot be reached"),
        (OSError(errno.ENOSPC, "No space left on device"), 503, "The disk is full"),
        (KeyError("db.internal"), 500, "Something went wrong"),
    ],
)
def test_an_outage_is_named_without_its_details(api, error, status, words):
    def fail(*arguments):
        raise error

    api.client.raise_request_exception = False
    with connection.execute_wrapper(fail):
        got, message = error_of(api.client.get(STUDY))
    assert (got, words in message, "db.internal" in message) == (status, True, False)
    assert api.get(STUDY)["name"] == "Study"
