from typing import Any

from django.core.management.base import CommandParser

from annotate.commands import ReportingCommand
from annotate.projects.lifecycle import get_project
from classify.in_use import newest_run
from classify.results import opening, stored
from classify.results.groups import METHODS
from classify.results.selection import Selection
from classify.results.tables import as_values
from jobs import running
from jobs.errors import UserError


class Command(ReportingCommand):
    help = "Each label's share of the items about each target, corrected by the random labelled sample."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project")
        parser.add_argument("--retweets-once", action="store_true", help="count a tweet and its retweets as one")
        parser.add_argument("--only-sampled", action="store_true", help="leave out items newer than the sample")

    def run(self, **options: Any) -> dict[str, Any]:
        project = get_project(options["project"])
        if not (run := newest_run(project)):
            raise UserError(f"“{project}” has no predictions yet. Run `towards train` and then `towards predict`.")
        if not stored.load(project, stored.run_name(run)):
            running.run_here(stored.count_run, project.pk, stored.TITLE, run_id=run.pk)
        if staleness := opening.staleness(project, run):
            self.stderr.write(f"{staleness} `towards predict` brings them up to date.")
        selection = Selection(retweets="once" * options["retweets_once"], only="sampled" * options["only_sampled"])
        if not (breakdown := opening.all_targets(project, run, selection)).names and options["only_sampled"]:
            self.stderr.write("No random sample has labels yet, so --only-sampled leaves nothing.")
        return as_values(breakdown)

    def describe(self, result: dict[str, Any]) -> str:
        lines: dict[str, list[str]] = {}
        for row in result["shares"] + result["left_out"]:
            heading = (
                f"{row['target']}: {row['items']:,} items, {row['sampled_labels']:,} sampled labels, "
                f"{row['unsampled_items']:,} outside the sample's reach ({METHODS[row['method']].lower()})"
            )
            figures = [] if row["low"] is None else [f"{row['estimate']:6.1%} ({row['low']:.1%} to {row['high']:.1%})"]
            figures += [] if row["raw"] is None else [f"model's count {row['raw']:.1%}"]
            if figures:
                lines.setdefault(row["target"], [heading]).append(f"  {row['label']:<17}{', '.join(figures)}")
        return "\n".join(line for target in lines.values() for line in target)
