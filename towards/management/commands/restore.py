from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotate.commands import ReportingCommand
from jobs.terminal import progress_bar
from towards.backups import restore


class Command(ReportingCommand):
    help = "Bring a backup into an empty installation, on either database."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def run(self, **options: Any) -> dict[str, Any]:
        with progress_bar() as display:
            return restore(options["file"], display)

    def describe(self, result: dict[str, Any]) -> str:
        return f"Restored {result['rows']:,} rows and {result['files']:,} files."
