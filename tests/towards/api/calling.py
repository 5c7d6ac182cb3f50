"""A caller of the API that holds every response to the schema."""

import json
import re
from functools import cache

from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from jsonschema import Draft202012Validator

from tests.building import run_queued_jobs
from towards.api.schema import document

STUDY = "/api/projects/study/"


def described(method, path):
    for template, methods in document()["paths"].items():
        if re.fullmatch(re.sub(r"\{\w+_id\}", r"\\d+", template).replace("{slug}", "[^/]+"), path):
            return methods[method.lower()]
    raise AssertionError(f"the schema lacks {path}")


@cache
def validator(component):
    return Draft202012Validator({"$ref": component, "components": document()["components"]})


class Caller:
    """Paths without a leading slash are in the project. Each method returns the body, having checked the status."""

    def __init__(self, headers):
        self.client = Client(headers=headers)

    def send(self, method, path, data="", content_type="application/json", query=None, status=None):
        path = path.removeprefix("http://testserver")
        path = path if path.startswith("/") else STUDY + path
        response = self.client.generic(method, path, data, content_type, query_params=query or None)
        assert response.status_code == status if status else response.status_code < 300, response.getvalue()
        content = described(method, path.partition("?")[0])["responses"][str(response.status_code)].get("content")
        if not content:
            return None
        schema = content[response["Content-Type"].partition(";")[0]]["schema"]
        if "$ref" not in schema:
            return response.getvalue()
        validator(schema["$ref"]).validate(body := response.json())
        return body["error"] if response.status_code >= 400 else body

    def get(self, path, status=None, **query):
        return self.send("GET", path, query=query, status=status)

    def delete(self, path, status=None, **query):
        return self.send("DELETE", path, query=query, status=status)

    def post(self, path, status=None, **body):
        return self.send("POST", path, json.dumps(body), status=status)

    def put(self, path, status=None, **body):
        return self.send("PUT", path, json.dumps(body), status=status)

    def patch(self, path, status=None, **body):
        return self.send("PATCH", path, json.dumps(body), status=status)

    def upload(self, path, status=None, **form):
        return self.send("POST", path, encode_multipart(BOUNDARY, form), MULTIPART_CONTENT, status=status)

    def rows(self, path, **query):
        rows = (page := self.get(path, **query))["results"]
        while page["next"]:
            rows += (page := self.get(page["next"]))["results"]
        return rows

    def result(self, job):
        """Do what a worker would, and return what the job then says."""
        run_queued_jobs()
        finished = self.get(f"jobs/{job['id']}/")
        assert finished["state"] == "done", finished
        return finished["result"]
