"""JSON, one value at a time: from lines, from an array of any length, or from objects one after another."""

import json
import re
from collections.abc import Iterator
from typing import Any

import orjson

from annotate.readers import limits
from annotate.readers.containers import BLOCK, Part
from annotate.readers.record import FileError, Rejection

ASSIGNMENT = re.compile(r"\s*(window\.YTD\.(\w+)\.part\d+|Grailbird\.data\.\w+)\s*=")
# A comment, or the fence around something copied from a README.
REMARK = r"(?:```|//)[^\r\n]*+"
START = re.compile(rf'(?:\s|{REMARK})*+(\{{\s*["}}]|\[\s*([\[{{\]]|$))')
BETWEEN = re.compile(rf"(?:[\s,\[\]]|{REMARK})*+")
# A stream's listener gets each post as JSON already, and many a script encodes it once more.
ENCODED_TWICE = '"{\\"'
WHOLE_LINE = re.compile(r'\{"\w[^\r\n]*\}\s*$')
# Python writes NaN for a missing number, and scrapers leave tabs unescaped.
LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda name: None)

Value = tuple[int, Any]


def is_json(head: str) -> bool:
    """A file of JSON Lines may start in the middle of one."""
    starts = START.match(head) or ASSIGNMENT.match(head) or head.startswith(ENCODED_TWICE)
    return bool(starts) or any(map(WHOLE_LINE.match, head.split("\n", 3)[1:3]))


def values(part: Part) -> Iterator[Value | Rejection]:
    """Each value with the number of the line on which it starts."""
    with part.text() as text:
        head = text.read(BLOCK)
    start = START.match(head)
    if not start:
        return _from_document(part) if ASSIGNMENT.match(head) else _from_lines(part)
    first, *later = re.split(r"[\r\n]+", head[start.start(1) :], maxsplit=10)
    one_each = first.rstrip().endswith("}") or any(line.startswith('{"') for line in later)
    return _from_lines(part) if first.startswith("{") and one_each else _from_document(part)


def _from_lines(part: Part) -> Iterator[Value | Rejection]:
    for number, line in enumerate(part.lines(), 1):
        if not line.isspace() and not line.startswith(("```", "//")):
            try:
                yield from [(number, value) for value in _loads(line)]
            except (ValueError, RecursionError) as error:
                yield Rejection(number, _reason(error), line)


def _loads(line: str) -> Iterator[Any]:
    """A line holds several values where a script forgot the line breaks."""
    try:
        yield orjson.loads(orjson.loads(line) if line.startswith(ENCODED_TWICE) else line)
    except orjson.JSONDecodeError:
        position = len(line) - len(line.lstrip())
        while position < len(line):
            value, position = LENIENT.raw_decode(line, position)
            position = _next_value(line, position)
            yield value


def _next_value(text: str, position: int) -> int:
    return found.end() if (found := BETWEEN.match(text, position)) else position


def _from_document(part: Part) -> Iterator[Value | Rejection]:
    with part.text() as text:
        buffer = text.read(BLOCK)
        position = found.end() if (found := ASSIGNMENT.match(buffer)) else 0
        line, counted = 1, 0
        while True:
            start = _next_value(buffer, position)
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
