"""Score all of a project's models on the same held-out items: those that a model trained now would be scored on."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import orjson
from django.core.files.storage import default_storage

from annotate.models import Project
from annotate.storage import project_path, read_bytes, write_bytes
from classify.evaluation.calibration import calibration
from classify.evaluation.comparison import compare
from classify.evaluation.folds import FOLDS
from classify.evaluation.scores import score
from classify.models import Model
from classify.training.held_out import arrays_of
from classify.training.predicting import probabilities
from classify.training.stored import fold_count
from classify.training.training_data import TrainingData, training_data
from jobs.errors import UserError
from jobs.progress import Progress

TITLE = "Comparing the models"


@dataclass(frozen=True)
class Standings:
    rows: list[tuple[Model, dict[str, Any] | None]]  # None for a model that has not answered these items.
    items: int
    basis: str
    best: Model | None
    is_complete: bool
    failures: list[tuple[Model, str]]  # Those that could not be asked, and why.

    @property
    def understated(self) -> list[Model]:
        """Those with fewer folds, each of which learned from fewer labels."""
        cross_validated = (model for model, row in self.rows if row and model.basis != Model.Basis.TEST)
        return [model for model in cross_validated if not model.borrowed_from and fold_count(model) < FOLDS]


def standings(project: Project, models: list[Model], data: TrainingData) -> Standings:
    """As last scored, which may be before the newest labels came."""
    kept = _read(project)
    rows = [(model, kept["models"].get(str(model.pk))) for model in models]
    best = next((model for model in models if str(model.pk) == kept.get("best")), None)
    is_current = kept.get("key") == data.scoring_fingerprint and all(row for _, row in rows) and best is not None
    items, basis = (kept["items"], Model.Basis(kept["basis"]).label) if kept["models"] else (0, "")
    failures = [(model, why) for model in models if (why := kept.get("failures", {}).get(str(model.pk)))]
    return Standings(rows, items, basis, best, is_current or not data.basis, failures)


def compare_models(progress: Progress, *, project_id: int) -> dict[str, Any]:
    """The job, which also asks each model about the items that were labelled after it was made."""
    project = Project.objects.get(pk=project_id)
    return {"models": refresh(project, training_data(project), progress)}


def refresh(project: Project, data: TrainingData, progress: Progress | None = None) -> int:
    """Without `progress` no model is run, and those that would have to be are left out."""
    if not (scored := data.weights > 0).any():
        default_storage.delete(_path(project))
        return 0
    truth, groups, weights = data.scoring[scored], data.groups[scored], data.weights[scored]
    kept, rows, failures = _read(project), {}, {}
    known = kept["models"] if kept.get("key") == data.scoring_fingerprint else {}
    for model in project.models.visible():
        if row := known.get(str(model.pk)):
            rows[str(model.pk)] = row
            continue
        try:
            found = _answers(model, data, progress)
        except UserError as error:  # Such as an encoder that has gone, which is no reason to leave the others unscored.
            found, failures[str(model.pk)] = None, str(error)
        if found is not None:
            scores = score(truth, found.argmax(axis=1), groups, weights)
            rows[str(model.pk)] = {
                "accuracy": scores["accuracy"],
                "macro_f1": scores["macro_f1"],
                "calibration_error": calibration(truth, found, weights)["error"],
                "answers": "".join(map(str, found.argmax(axis=1))),
            }
    best = max(rows, key=lambda pk: rows[pk]["macro_f1"]["value"], default=None)
    for pk, row in rows.items():
        if best and (pk not in known or best != kept.get("best")):
            first, second = (np.array(list(each["answers"]), int) for each in (rows[best], row))
            row["gap"] = None if pk == best else compare(truth, first, second, groups, weights)["macro_f1"]
    about = {"key": data.scoring_fingerprint, "items": len(truth), "basis": data.basis, "best": best}
    write_bytes(_path(project), orjson.dumps(about | {"models": rows, "failures": failures}))
    return len(rows)


def _answers(model: Model, data: TrainingData, progress: Progress | None) -> np.ndarray | None:
    """The frozen answers, and with `progress` new ones for the items that lack them."""
    frozen, scored = arrays_of(model), np.flatnonzero(data.weights > 0)
    is_frozen = np.isin(data.item_ids[scored], frozen.item_ids)
    if not progress and not is_frozen.all():
        return None
    found = np.empty((len(scored), frozen.probabilities.shape[1]))
    found[is_frozen] = frozen.probabilities[frozen.item_ids.searchsorted(data.item_ids[scored[is_frozen]])]
    if not is_frozen.all():
        found[~is_frozen] = probabilities(model, data.pairs[scored[~is_frozen]], progress=progress, stage=TITLE)
    return found


def _path(project: Project) -> str:
    return project_path(project.pk, "comparison.json")


def _read(project: Project) -> dict[str, Any]:
    is_kept = default_storage.exists(_path(project))
    return dict(orjson.loads(read_bytes(_path(project)))) if is_kept else {"models": {}}
