"""JSON, one value at a time: from lines, from an array of any length, or from objects one after another."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import orjson

from annotate.readers import limits
from annotate.readers.containers import BLOCK, Part
from annotate.readers.record import FileError, Rejection

ASSIGNMENT = re.compile(r"\s*(window\.YTD\.(\w+)\.part\d+|Grailbird\.data\.\w+)\s*=")
START = re.compile(r'\s*(\{\s*["}]|\[\s*([\[{\]]|$))')
BETWEEN = re.compile(r"[\s,\[\]]*")
# Python writes NaN for a missing number, and scrapers leave tabs unescaped.
LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda name: None)

Value = tuple[int, Any]


def is_json(head: str) -> bool:
    """A file of JSON Lines may start in the middle of one."""
    return bool(START.match(head) or ASSIGNMENT.match(head) or re.match(r'[^\n]*\n\{"[^\n]*\}\r?\n\{"', head))


def values(part: Part) -> Iterator[Value | Rejection]:
    """Each value with the number of the line on which it starts."""
    with part.text() as text:
        head = text.read(BLOCK)
    lines = [line.rstrip() for line in islice(filter(str.strip, re.split(r"[\r\n]", head, maxsplit=20)), 10)]
    if ASSIGNMENT.match(head) or head.lstrip().startswith("["):
        return _from_document(part)
    one_each = lines[0].endswith("}") or sum(line.startswith('{"') for line in lines) > 1
    return _from_lines(part) if one_each or not START.match(head) else _from_document(part)


def _from_lines(part: Part) -> Iterator[Value | Rejection]:
    for number, line in enumerate(part.lines(), 1):
        if not line.isspace():
            try:
                yield number, _loads(line)
            except (ValueError, RecursionError) as error:
                yield Rejection(number, _reason(error), line)


def _loads(line: str) -> Any:
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError:
        return LENIENT.decode(line.strip().removesuffix(","))


def _from_document(part: Part) -> Iterator[Value | Rejection]:
    with part.text() as text:
        buffer = text.read(BLOCK)
        position = found.end() if (found := ASSIGNMENT.match(buffer)) else 0
        line, counted = 1, 0
        while True:
            start = BETWEEN.match(buffer, position).end()  # type: ignore[union-attr]
            line, counted = line + buffer.count("\n", counted, start), start
            try:
                value, position = LENIENT.raw_decode(buffer, start)
            except (ValueError, RecursionError) as error:
                unread = buffer[start:]
                if len(unread) > limits.LINE_CHARACTERS:
                    raise FileError(
                        f"The JSON value on line {line:,} is broken, or longer than {limits.LINE_CHARACTERS:,} "
                        "characters. Save one tweet a line."
                    ) from None
                if more := text.read(max(BLOCK, len(unread))):
                    buffer, position, counted = unread + more, 0, 0
                    continue
                if unread.strip("; \r\n"):
                    yield Rejection(line, f"{_reason(error)} Nothing after it was read.", unread)
                return
            yield line, value


def _reason(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return f"The JSON is nested more than {limits.NESTING} levels deep."
    return f"The JSON is broken or cut short ({getattr(error, 'msg', 'a number is too long').removesuffix(' at')})."
