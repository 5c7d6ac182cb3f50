from typing import Any

from django.core.management.base import CommandParser

from annotate.commands import ReportingCommand
from annotate.projects.lifecycle import get_project
from classify.training.predicting import language_warning
from classify.words import finding
from graph.relaxation.relations import LEARNED, METHODS
from jobs.errors import UserError
from jobs.running import run_here


class Command(ReportingCommand):
    help = "Classify every item with the newest model, relax the labels over links, and find subjective words."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project", help="the project's name")
        parser.add_argument("--model-from", metavar="PROJECT", help="use the newest model of this other project")
        graph = parser.add_mutually_exclusive_group()
        graph.add_argument("--no-graph", action="store_true", help="classify by text alone")
        graph.add_argument(
            "--relaxation", choices=METHODS, default=LEARNED, help="`product` reads the paper simply, and does worse"
        )

    def run(self, **options: Any) -> dict[str, Any]:
        project = get_project(options["project"])
        source = get_project(options["model_from"]) if options["model_from"] else project
        model = source.models.visible().first()
        words = source.word_models.visible().first()
        if words and not (model and project.item_count):
            found = run_here(finding.find, project.pk, finding.TITLE, project_id=project.pk, model_id=words.pk)
            return {"items": 0, "changed": 0} | found
        if model is None:
            raise UserError(
                f"“{source.name}” has no model. Run `towards train` on it, or name another with --model-from."
            )
        if warning := language_warning(project, model.encoder):
            self.stderr.write(warning)
        method = None if options["no_graph"] else options["relaxation"]
        return run_here(
            "graph.classifying.classify",
            project.pk,
            "Classifying",
            project_id=project.pk,
            model_id=model.pk,
            method=method,
        )

    def describe(self, result: dict[str, Any]) -> str:
        items = f"Classified {result['items']:,} items. Their neighbours changed the label of {result['changed']:,}."
        if "words" not in result:
            return items
        words = f"Found {result['words']:,} subjective words with the {result['words_from']}."
        return f"{items} {words}" if result["items"] else words
