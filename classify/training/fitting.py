"""Fit a model's estimators: one without each fold, and a final one."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

import numpy as np

from annotate.labels import SENTIMENTS
from annotate.models import Project
from annotate.sampling import sampled_labels
from classify.evaluation.folds import FOLDS
from classify.jiang.examples import Example
from classify.models import Model
from classify.training import encoding_cache, questions, stored
from classify.training.kinds import KINDS, Estimator
from classify.training.parse_cache import with_parses
from classify.training.training_data import TrainingData
from classify.training.workshop import StoredWorkshop
from jobs.errors import UserError
from jobs.progress import Progress


def plan(project: Project, kind: str, data: TrainingData) -> dict[str, Any]:
    """The part of a card that says who answers for the training items.

    Shares are corrected by a model's errors on the random sample, so a stand-in may not answer for any of that.
    """
    if KINDS[kind].stand_in and data.basis == Model.Basis.TEST:
        sampled = np.isin(data.item_ids, [label.item_id for label in sampled_labels(project)])
        if not (sampled & ~data.is_test).any():
            return {"folds": FOLDS, "stand_in": KINDS[kind].stand_in}
    return {"folds": KINDS[kind].folds(int(data.is_trained_on.sum())), "stand_in": ""}


def fit(
    model: Model, estimators: dict[str, Estimator], data: TrainingData, folds: np.ndarray, progress: Progress
) -> np.ndarray:
    """Store the fitted estimators, given an unfitted one of each kind. Returns what each says of what it never saw."""
    from sklearn.base import clone

    features = {kind: features_of(model, estimator, data.pairs, progress) for kind, estimator in estimators.items()}
    held_out, every_fold = np.empty((len(folds), len(SENTIMENTS))), stored.folds_of(model)
    for done, fold in enumerate(every_fold):
        progress.report("Fitting and scoring", done, len(every_fold))
        kind, unseen = stored.kind_of(model, fold), folds == fold
        seen, estimator = data.is_trained_on & ~unseen, clone(estimators[kind])
        given = features[kind][seen], data.training[seen], data.groups[seen]
        if KINDS[kind].is_slow:
            stage = "Training the final model" if fold == stored.FINAL else f"Training without fold {fold + 1}"
            workshop = StoredWorkshop(model.project, estimators[kind], data, stored.file_name(fold), stage, progress)
            if (fitted := workshop.load("fitted")) is None:
                workshop.finish(fitted := estimator.fit(*given, workshop=workshop).to_bytes())
            estimator = estimator.from_bytes(fitted)
        else:
            fitted = estimator.fit(*given).to_bytes()
        stored.save_estimator(model, fold, fitted)
        if unseen.any():
            held_out[unseen] = estimator.predict_proba(features[kind][unseen])
    return held_out


def features_of(model: Model, estimator: Estimator, pairs: np.ndarray, progress: Progress) -> Any:
    """The pairs are ids of tweet and target, in ascending order."""

    def examples() -> Iterator[Example]:
        done = 0

        def report(more: int) -> None:
            progress.report("Reading the labelled tweets", done + more, len(pairs))

        with closing(with_parses(model.project_id, questions.of_pairs(pairs))) as batches:
            for batch, parsed in batches:
                report(0)
                yield from encoding_cache.examples(model.project_id, estimator, batch, parsed, report)
                done += len(batch)

    if len(features := estimator.featurise(examples())) != len(pairs):
        raise UserError("Labelled tweets were erased while the model was being trained. Train it again.")
    return features
