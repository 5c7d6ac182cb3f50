from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotate.commands import ReportingCommand
from jobs.terminal import progress_bar
from towards.backups import back_up


class Command(ReportingCommand):
    help = "Write every project, account and model to one file. The server may keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def run(self, **options: Any) -> dict[str, Any]:
        with progress_bar() as display:
            return back_up(options["file"], display)

    def describe(self, result: dict[str, Any]) -> str:
        return f"Backed up {result['rows']:,} rows and {result['files']:,} files."
