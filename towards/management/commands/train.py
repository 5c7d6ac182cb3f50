from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotate.commands import ReportingCommand
from annotate.projects.lifecycle import get_project
from classify.models import Model
from classify.training import train
from classify.training.describing import with_interval
from classify.training.kinds import DEFAULT_KIND, KINDS
from classify.training.lexicons import store_lexicon
from classify.training.predicting import language_warning
from classify.words import describing, starting
from jobs import running
from jobs.errors import UserError

WORDS = "words"


class Command(ReportingCommand):
    help = "Train a model on a project's final labels, and score it on labels that it never saw."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("--model", choices=[*KINDS, WORDS], default=DEFAULT_KIND, help="the kind of model")
        parser.add_argument("--lexicon", type=Path, metavar="FILE", help="the General Inquirer or the MPQA clues")
        parser.add_argument("--seed", type=int, default=0, help="for the folds and the fit (default: 0)")

    def run(self, **options: Any) -> dict[str, Any]:
        project, path = get_project(options["project"]), options["lexicon"]
        if not 0 <= options["seed"] <= train.LARGEST_SEED:
            raise UserError(f"The seed must be from 0 to {train.LARGEST_SEED}.")
        lexicon = store_lexicon(project, Path(path), str(path)) if path else ""
        if options["model"] == WORDS:
            arguments = {"project_id": project.pk, "seed": options["seed"], "lexicon": lexicon}
            return running.run_here(starting.TRAIN, project.pk, starting.TITLE, **arguments)
        data = train.trainable_data(project)
        for sentence in filter(None, [data.what_is_left_out(), language_warning(project)]):
            self.stderr.write(sentence, style_func=str)
        settings = {"kind": options["model"], "seed": options["seed"], "lexicon": lexicon}
        return running.run_here(train.train, project.pk, train.TITLE, project_id=project.pk, **settings)

    def describe(self, result: dict[str, Any]) -> str:
        if result["model"] == WORDS:
            return describing.describe(result)
        trained = f"Trained model {result['number']} ({result['model']}) on {result['trained_on']:,} labels."
        if not (scores := result["scores"]):
            return f"{trained} It has no scores, since every label was given after a model's answer was shown."
        return (
            f"{trained}\nScored on {scores['items']:,} from {Model.Basis(result['basis']).label}:\n"
            f"  accuracy  {with_interval(scores['accuracy'])}\n"
            f"  macro-F1  {with_interval(scores['macro_f1'])}\n"
            f"Always answering {scores['majority_label']} would have an accuracy of {scores['majority']['value']:.3f}."
        )
