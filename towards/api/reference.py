"""The schema, laid out for people to read."""

import json
from typing import Any, NamedTuple

from django.utils.safestring import SafeString

from annotate.labelling.guidelines import as_html
from towards.api.schema import document

Schema = dict[str, Any]
FORMATS = {"date-time": "time", "binary": "file"}


class Row(NamedTuple):
    """A parameter or a field."""

    name: str
    kind: str
    is_required: bool
    text: SafeString
    choices: list[str]
    limits: str
    inner: list[Row]


def subjects() -> list[dict[str, Any]]:
    """Each with its operations, in the order of a study."""
    listed = [
        each | {"method": method.upper(), "path": path, "role": each.get("x-role")}
        for path, methods in document()["paths"].items()
        for method, each in methods.items()
    ]
    return [
        tag | {"text": as_html(tag["description"]), "operations": [one for one in listed if tag["name"] in one["tags"]]}
        for tag in document()["tags"]
    ]


def in_full(operation: dict[str, Any]) -> dict[str, Any]:
    query = [
        _row(each["name"], each["schema"] | {"description": each.get("description", "")}, "required" in each)
        for each in operation.get("parameters", ())
        if each["in"] == "query"
    ]
    bodies = operation.get("requestBody", {}).get("content", {})
    status = min(operation["responses"])
    answers = operation["responses"][status].get("content", {})
    return operation | {
        "text": as_html(operation.get("description", "")),
        "query": _required_first(query),
        "body_types": list(bodies),
        "body": _rows(next(iter(bodies.values()))["schema"], True) if bodies else [],
        "status": status,
        "answer_types": list(answers),
        "answer": _rows(next(iter(answers.values()))["schema"], False) if answers else [],
        "errors": sorted(operation["responses"].keys() - {status}),
    }


def _rows(schema: Schema, is_input: bool) -> list[Row]:
    schema = _resolved(schema)[0]
    required = schema.get("required", ()) if is_input else ()
    rows = [_row(name, each, name in required, is_input) for name, each in schema.get("properties", {}).items()]
    return _required_first(rows)


def _required_first(rows: list[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: not row.is_required)


def _row(name: str, schema: Schema, is_required: bool, is_input: bool = True) -> Row:
    kind, innermost = _kind(schema)
    choices = [choice for choice in innermost.get("enum", ()) if choice]
    limits = _limits(schema) if is_input else ""
    text = as_html(schema.get("description", ""))
    return Row(name, kind, is_required, text, choices, limits, _rows(innermost, is_input))


def _resolved(schema: Schema) -> tuple[Schema, bool]:
    """What a reference points to, and whether null is allowed too."""
    if "$ref" in schema:
        return document()["components"]["schemas"][schema["$ref"].rpartition("/")[2]], False
    if options := schema.get("allOf") or schema.get("oneOf"):
        return _resolved(options[0])[0], {"type": "null"} in options
    if isinstance(schema.get("type"), list):
        return schema | {"type": schema["type"][0]}, "null" in schema["type"]
    return schema, False


def _kind(schema: Schema, plural: str = "") -> tuple[str, Schema]:
    """The type in words, and the schema of what its lists or maps hold."""
    schema, is_nullable = _resolved(schema)
    name = (FORMATS.get(schema.get("format", "")) or schema["type"]) + plural
    if held := schema.get("items") or schema.get("additionalProperties"):
        inner, innermost = _kind(held, "s")
        name, schema = f"{'list' if 'items' in schema else 'map'}{plural} of {inner}", innermost
    return name + " or null" * is_nullable, schema


def _limits(schema: Schema) -> str:
    parts = []
    if schema.get("maximum", 2**31) < 2**31:
        parts.append(f"From {schema['minimum']:,.0f} to {schema['maximum']:,.0f}.")
    if longest := schema.get("maxLength") or schema.get("maxItems"):
        parts.append(f"At most {longest:,}{' characters' * ('maxLength' in schema)}.")
    if schema.get("default"):
        parts.append(f"By default {json.dumps(schema['default'])}.")
    return " ".join(parts)
