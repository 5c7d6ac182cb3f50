"""Use a model that another project trained."""

import numpy as np

from annotate.models import Project
from classify.models import UPLOADED, Model
from classify.training.held_out import freeze
from classify.training.predicting import probabilities
from classify.training.stored import copy_files, folds_of_groups
from classify.training.training_data import TrainingData, training_data
from jobs.progress import Progress


def borrow(source: Model, project: Project, progress: Progress) -> Model:
    """A draft copy, scored on this project's labels, that outlives its source. It is published with its first run."""
    if source.project_id == project.pk:
        return source
    lender = source.borrowed_from or source.project.name
    card = {name: value for name, value in source.card.items() if name != UPLOADED}
    copy = {"kind": source.kind, "seed": source.seed, "card": card, "borrowed_from": lender}
    model = Model.objects.get_or_create(project=project, job_id=progress.job.pk, defaults=copy)[0]
    if progress.checkpoint.get("borrowed") != model.pk:
        model.held_out.all().delete()
        copy_files(source, model)
        score_here(model, progress)
        progress.save_checkpoint(borrowed=model.pk)
    return model


def score_here(model: Model, progress: Progress) -> TrainingData:
    """Freeze the answers of a model that was trained elsewhere on its new project's labels, and return those."""
    data, trained = training_data(model.project), folds_of_groups(model)
    # A tweet that both projects hold keeps its fold, so that the estimator of that fold has not seen it.
    folds = data.folds(model.seed)
    for row in np.flatnonzero(~data.is_test):
        folds[row] = trained.get(data.groups[row], folds[row])
    stood_in = list(trained) if model.card.get("stand_in") else []
    model.card["scored_by_stand_in"] = int(np.isin(data.groups[data.weights > 0], stood_in).sum())
    model.save(update_fields=["card"])
    freeze(model, data, folds, probabilities(model, data.pairs, progress=progress, stage="Scoring the model"))
    return data
