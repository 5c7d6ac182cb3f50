from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotate.commands import ReportingCommand
from annotate.projects.lifecycle import get_project
from classify.models import CHECKPOINT, Model
from classify.networks.hub import located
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
        parser.add_argument("--model", choices=[*KINDS, WORDS], help=f"the kind of model (default: {DEFAULT_KIND})")
        parser.add_argument("--encoder", default="", metavar="NAME", help="on the Hugging Face Hub, or a folder")
        parser.add_argument("--checkpoint", default="", metavar="NAME", help="add this ready-made classifier instead")
        parser.add_argument("--classes", default="", metavar="A,B,C", help="what the checkpoint's classes mean")
        parser.add_argument("--lexicon", type=Path, metavar="FILE", help="the General Inquirer or the MPQA clues")
        parser.add_argument("--seed", type=int, default=0, help="for the folds and the fit (default: 0)")

    def run(self, **options: Any) -> dict[str, Any]:
        project, path = get_project(options["project"]), options["lexicon"]
        if not 0 <= options["seed"] <= train.LARGEST_SEED:
            raise UserError(f"The seed must be from 0 to {train.LARGEST_SEED}.")
        lexicon = store_lexicon(project, Path(path), str(path)) if path else ""
        kind = options["model"] or (CHECKPOINT if options["checkpoint"] else DEFAULT_KIND)
        settings = {name: options[name] for name in ("encoder", "checkpoint", "classes") if options[name]}
        settings |= {name: located(settings[name]) for name in settings.keys() - {"classes"}}
        takes = {"encoder"} if kind != CHECKPOINT else {"checkpoint", "classes"}
        if extra := settings.keys() - (set() if kind in (WORDS, "paper") else takes):
            raise UserError(f"--{min(extra)} does not go with --model {kind}.")
        if kind == WORDS:
            arguments = {"project_id": project.pk, "seed": options["seed"], "lexicon": lexicon}
            return running.run_here(starting.TRAIN, project.pk, starting.TITLE, **arguments)
        data = train.trainable_data(project, kind)
        warning = language_warning(project, " ".join(settings.values()))
        for sentence in filter(None, [data.what_is_left_out(), warning]):
            self.stderr.write(sentence, style_func=str)
        arguments = {"kind": kind, "seed": options["seed"], "lexicon": lexicon, "settings": settings}
        return running.run_here(train.train, project.pk, train.TITLE, project_id=project.pk, **arguments)

    def describe(self, result: dict[str, Any]) -> str:
        if result["model"] == WORDS:
            return describing.describe(result)
        trained = f"Trained model {result['number']} ({result['model']}) on {result['trained_on']:,} labels."
        if result["model"] == CHECKPOINT:
            trained = f"Added model {result['number']} ({result['settings']['checkpoint']})."
        if not (scores := result["scores"]):
            return f"{trained} It has no scores, which need labels given before any model's answer was shown."
        return (
            f"{trained}\nScored on {scores['items']:,} from {Model.Basis(result['basis']).label}:\n"
            f"  accuracy  {with_interval(scores['accuracy'])}\n"
            f"  macro-F1  {with_interval(scores['macro_f1'])}\n"
            f"Always answering {scores['majority_label']} would have an accuracy of {scores['majority']['value']:.3f}."
        )
