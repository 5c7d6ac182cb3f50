from pathlib import Path
from textwrap import fill
from typing import Any

from django.core.management.base import CommandParser
from django.db.models import Model, QuerySet

from annotate.agreement.readings import COEFFICIENTS, with_interval
from annotate.agreement.report import agreement_report, as_values
from annotate.agreement.selection import Selection
from annotate.agreement.study import Study
from annotate.commands import ReportingCommand
from annotate.mentions import name_key
from annotate.projects.lifecycle import get_project
from annotate.statistics.bootstrap import Figure
from annotate.templatetags.components import counted
from jobs.errors import UserError


class Command(ReportingCommand):
    help = "Measure agreement over the items with two or more answers, leaving out practice, gold and suggested ones."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project")
        parser.add_argument("--target", metavar="NAME", help="only the items on this target")
        parser.add_argument("--batch", metavar="NAME", help="only the items of this batch")
        parser.add_argument("--guideline", metavar="VERSION", type=int, help="only answers given under this version")
        parser.add_argument(
            "--annotator", metavar="NAME", action="append", default=[], help="only these people's answers; repeat it"
        )
        parser.add_argument("--sentiments", action="store_true", help="count the three sentiments alone")
        parser.add_argument("--report", metavar="FILE", type=Path, help="also write the report, as one HTML file")

    def run(self, **options: Any) -> dict[str, Any]:
        project = get_project(options["project"])
        target, batch, version = options["target"], options["batch"], options["guideline"]
        selection = Selection(
            target=target and _one(project.targets.filter(key=name_key(target)), f"target “{target}”"),
            batch=batch and _one(project.batches.filter(name=batch), f"batch “{batch}”"),
            guideline=None
            if version is None
            else _one(project.guidelines.filter(version=version), f"version {version} of its guidelines"),
            annotators=tuple(
                _one(project.annotators.filter(name=name), f"annotator “{name}”") for name in options["annotator"]
            ),
            sentiments=options["sentiments"],
        )
        study = Study(project, selection)
        if path := options["report"]:
            try:
                path.write_text(agreement_report(study), encoding="utf-8")
            except OSError as error:
                raise UserError(f"The report could not be written to {path}: {error.strerror}.") from error
        return as_values(study)

    def describe(self, result: dict[str, Any]) -> str:
        if not result["items"]:
            return f"{result['verdict']} Draw a batch with two or more answers per item, or import named annotators."
        lines = []
        for key, (name, _) in COEFFICIENTS.items():
            figure = Figure(**result["figures"][key])
            shown = f"{with_interval(figure, key == 'raw_agreement')} on {counted(figure.items, 'item')}"
            lines.append(f"{name:<22}{f'Undefined. {figure.reason}' if figure.value is None else shown}")
        return "\n\n".join(["\n".join(lines), fill(result["verdict"], 100), fill(result["methods"], 100)])


def _one[M: Model](matching: QuerySet[M], what: str) -> M:
    found = list(matching[:2])
    if len(found) != 1:
        raise UserError(f"This project has {'more than one' if found else 'no'} {what}.")
    return found[0]
