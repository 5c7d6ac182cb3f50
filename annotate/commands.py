"""What the commands share: `--json`, and failing with one clear line."""

import json
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from jobs.errors import UserError

DJANGO_OPTIONS = {
    "--version",
    "--verbosity",
    "--settings",
    "--pythonpath",
    "--traceback",
    "--no-color",
    "--force-color",
}


class PlainCommand(BaseCommand):
    # The checks import every page, which would slow the start of each command.
    requires_system_checks: list[str] = []
    suppressed_base_arguments = DJANGO_OPTIONS

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except UserError as error:
            raise CommandError(str(error)) from error


class ReportingCommand(PlainCommand):
    """Has one result: `run` returns it, and `describe` puts it into words unless `--json` is given."""

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.add_argument("--json", action="store_true", help="print one JSON object")
        return parser

    def handle(self, **options: Any) -> str:
        result = self.run(**options)
        return json.dumps(result, allow_nan=False) if options["json"] else self.describe(result)

    def run(self, **options: Any) -> dict[str, Any]:
        raise NotImplementedError

    def describe(self, result: dict[str, Any]) -> str:
        raise NotImplementedError
