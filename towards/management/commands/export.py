import json
import sys
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from annotate.commands import PlainCommand
from annotate.corpus.filters import CorpusFilter
from annotate.files.download import download
from annotate.files.writers import FORMATS
from annotate.projects.lifecycle import get_project
from jobs.errors import UserError


class Command(PlainCommand):
    help = "Write a project's tweets, judgments, labels or predictions."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project")
        parser.add_argument("what", choices=list(settings.EXPORTS))
        parser.add_argument("--format", choices=list(FORMATS), help="by default as --output is named, or else jsonl")
        parser.add_argument("--output", type=Path, metavar="FILE", help="by default standard output")
        parser.add_argument("--share", action="store_true", help="leave out the text, and give pseudonyms for names")
        parser.add_argument("--json", action="store_true", help="with --output, print one JSON object")

    def handle(self, **options: Any) -> str | None:
        output: Path | None = options["output"]
        named = output.suffix.lower().removeprefix(".") if output else ""
        format = options["format"] or (named if named in FORMATS else "jsonl")
        if format == "xlsx" and not output and sys.stdout.isatty():
            raise UserError("A workbook cannot be shown in a terminal. Add --output FILE.")
        everything = CorpusFilter(get_project(options["project"]), {})
        pieces = download(options["what"], everything, format, for_sharing=options["share"])
        with closing(pieces), output.open("wb") if output else nullcontext(sys.stdout.buffer) as file:
            file.writelines(pieces)
            file.flush()
        return json.dumps({"output": str(output), "format": format}) if output and options["json"] else None
