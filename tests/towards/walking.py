"""Send the requests that routes.py describes, and take back what they change."""

import json
import re
from dataclasses import dataclass
from urllib.parse import urlencode

from django.db import connection
from django.test import Client

from benchmarks.addresses import routes
from tests.towards.routes import API, PAGES

METHODS = ("get", "post", "put", "patch", "delete")
ROUTES = PAGES | API


def known_routes():
    return [(name, pattern, ROUTES[name]) for name, pattern, _ in routes() if name in ROUTES]


def methods_of(route):
    return {method: level for method in METHODS if (level := getattr(route, method)) is not None}


def address(pattern, route, ids):
    values = ids | filled(route.path, ids)
    path = re.sub(r"<\w+:(\w+)>", lambda match: str(values[match[1]]), pattern)
    return f"{path}?{urlencode(filled(route.query, ids))}".removesuffix("?")


def filled(value, ids):
    if isinstance(value, dict):
        return {key: filled(inner, ids) for key, inner in value.items()}
    if isinstance(value, list):
        return [filled(inner, ids) for inner in value]
    return ids[value[1:-1]] if str(value).startswith("{") else value


@dataclass
class Outcome:
    status: int
    text: str
    location: str
    changed: set  # The tables in which it wrote a row.


class Walker:
    def __init__(self, world):
        self.world, self.client = world, Client(raise_request_exception=False)

    def ask(self, person, method, path, body=None):
        changed = set()

        def note_changes(execute, sql, parameters, many, context):
            result = execute(sql, parameters, many, context)
            if written := re.match(r'\s*(INSERT INTO|UPDATE|DELETE FROM) "?(\w+)', sql):
                # SQLite counts an insert's rows only once they are fetched.
                changed.update([written[2]] if context["cursor"].rowcount or "INSERT" in written[1] else [])
            return result

        is_api = path.startswith("/api/")
        data = "" if method == "get" else json.dumps(body or {}) if is_api else urlencode(body or {})
        content_type = "application/json" if is_api else "application/x-www-form-urlencoded"
        self.client.cookies.clear()
        with self.world.untouched(), connection.execute_wrapper(note_changes):
            response = self.client.generic(
                method.upper(), path, data, content_type, headers=self.world.credentials(person)
            )
            text = response.getvalue().decode(errors="replace")
        return Outcome(response.status_code, text, response.get("Location", ""), changed)


def page_addresses(ids):
    """Of every page that answers to GET."""
    return {
        name: address(pattern, route, ids)
        for name, pattern, route in known_routes()
        if name in PAGES and route.get is not None
    }
