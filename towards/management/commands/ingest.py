from typing import Any

from django.core.management.base import CommandParser

from annotate.commands import ReportingCommand
from annotate.files.importing import import_paths
from annotate.files.reading_options import add_reading_arguments, reading_options
from annotate.models import Import
from annotate.projects.lifecycle import create_project, find_project
from annotate.templatetags.components import counted
from jobs.models import Job

SHOWN_REJECTIONS = 20


class Command(ReportingCommand):
    help = "Add tweets and labels from files to a project, which is created if it is new."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project")
        parser.add_argument("files", nargs="+", metavar="file")
        parser.add_argument(
            "--target", action="append", default=[], metavar="NAME[=ALIAS,...]", help="a target to search tweets for"
        )
        add_reading_arguments(parser)
        sample = parser.add_mutually_exclusive_group()
        sample.add_argument("--random", action="store_true", help="the labelled items are a random sample")
        sample.add_argument("--test", action="store_true", help="as --random, and they are kept out of training")

    def run(self, **options: Any) -> dict[str, Any]:
        reading = reading_options(options)
        sample = Import.Sample.TEST if options["test"] else Import.Sample.RANDOM if options["random"] else ""
        targets = [_target(option) for option in options["target"]]
        existing = find_project(options["project"])
        project = existing or create_project(options["project"])
        try:
            return import_paths(project, options["files"], targets=targets, options=reading, sample=sample)
        except Exception, KeyboardInterrupt:
            if not existing and not project.imports.exists():
                Job.objects.filter(project_id=project.pk).delete()
                project.delete()
            raise

    def describe(self, result: dict[str, Any]) -> str:
        def listed(**nouns: str) -> str:
            return ", ".join(counted(result[key], noun) for key, noun in nouns.items())

        lines = [
            f"{listed(rows='row')}: {result['added']:,} added, {listed(duplicates='duplicate')}, "
            f"{result['rejected']:,} rejected.",
            f"New: {listed(tweets='tweet', context='context tweet', items='item', judgments='judgment')}, "
            f"{listed(marks='set of marked words,sets of marked words')}.",
            f"Links: {listed(replies='reply,replies', reposts='retweet', quotes='quote')}.",
        ]
        for note in result["notes"]:
            where = f", from line {note['lines'][0]}" if note["lines"] else ""
            lines.append(f"{note['file']}: {note['message']} ({counted(note['count'], 'time')}{where})")
        shown = result["rejections"][:SHOWN_REJECTIONS]
        lines += [f"{row['file']}, line {row['line']}: {row['reason']}" for row in shown]
        if result["rejected"] > len(shown):
            lines.append("All the rejected rows are in the receipt, under Corpus, Import.")
        return "\n".join(lines)


def _target(option: str) -> list[str]:
    name, _, aliases = option.partition("=")
    return [name, *aliases.split(",")]
