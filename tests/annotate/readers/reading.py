"""Read bytes or text as a file."""

import io
import json

from annotate.readers.reading import Reading, refuse_questions
from annotate.readers.record import Record, Rejection
from annotate.readers.survey import Options


def as_bytes(content):
    """A list stands for JSON Lines."""
    if isinstance(content, list):
        content = "".join(json.dumps(value) + "\n" for value in content)
    return content.encode() if isinstance(content, str) else content


def entries(content, name="file", **options):
    reading = Reading(io.BytesIO(as_bytes(content)), name, Options(**options))
    refuse_questions(reading)
    return list(reading)


def records(content, name="file", **options):
    """Fails if a row is rejected."""
    found = entries(content, name, **options)
    assert not [entry for entry in found if isinstance(entry, Rejection)]
    return [entry for entry in found if isinstance(entry, Record)]


def outcomes(content, **options):
    """Each row's text, or its line where it is rejected."""
    return [entry.text if isinstance(entry, Record) else entry.line for entry in entries(content, **options)]


def labels(content, **options):
    return [answer.label for record in records(content, **options) for answer in record.answers]
