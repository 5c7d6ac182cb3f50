"""The command-line options that answer a reader's questions."""

import re
from typing import Any

from django.core.management.base import CommandParser

from annotate.readers.meanings import MEANINGS, USUAL, label_key
from annotate.readers.roles import REPEATABLE, ROLES
from annotate.readers.survey import Options
from jobs.errors import UserError


def add_reading_arguments(parser: CommandParser) -> None:
    for name, metavar, text in (
        ("--column", "FIELD=HEADER", f"which column holds a field: {', '.join(ROLES)}"),
        ("--label", "VALUE=LABEL", f"what a label means: {', '.join(MEANINGS)}"),
    ):
        parser.add_argument(name, action="append", default=[], metavar=metavar, help=text)
    parser.add_argument("--dates", choices=["day-first", "month-first"], help="how to read 01/02/2024")
    # Without this, argparse takes the value in `--label -2=negative` for an option.
    parser._negative_number_matcher = re.compile(r"-\.?\d")


def reading_options(options: dict[str, Any]) -> Options:
    day_first = options["dates"] == "day-first" if options["dates"] else None
    return Options(_columns(options["column"]), dict(map(_label, options["label"])), day_first)


def _columns(options: list[str]) -> dict[str, str]:
    columns: dict[str, str] = {}
    for option in options:
        role, _, header = (part.strip() for part in option.partition("="))
        role = role.lower()
        if role not in ROLES or not header:
            raise UserError(f"--column {option} is not FIELD=HEADER, with one of these fields: {', '.join(ROLES)}.")
        if role in columns.values() and role not in (*REPEATABLE, "label"):
            raise UserError(f"--column names two columns for {role}.")
        columns[header] = role
    return columns


def _label(option: str) -> tuple[str, str]:
    value, _, written = option.rpartition("=")
    meaning = USUAL.get(label_key(written), label_key(written))
    if not value or meaning not in MEANINGS:
        raise UserError(f"--label {option} is not VALUE=LABEL, with one of these labels: {', '.join(MEANINGS)}.")
    return value, meaning
