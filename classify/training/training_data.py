"""Which labels a model learns from, which it is scored on, and how they fall into folds."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from annotate.labels import CODES, NAMES, SENTIMENTS
from annotate.models import BatchItem, Project
from annotate.sampling import sampled_labels
from classify.evaluation.calibration import FEWEST_TO_SCALE
from classify.evaluation.folds import FOLDS, grouped_folds
from classify.models import HeldOut, Model

NO_LABEL = -1
FEWEST_TWEETS = 10
# With one, the estimator that is asked about it would never have seen its label.
FEWEST_OF_A_LABEL = 2


@dataclass(frozen=True)
class TrainingData:
    """A project's items that have a sentiment as their final or their blind label, in order of tweet and target."""

    item_ids: np.ndarray
    pairs: np.ndarray  # The ids of tweet and target.
    groups: np.ndarray
    is_test: np.ndarray  # A test item, or in the group of one.
    training: np.ndarray
    scoring: np.ndarray
    weights: np.ndarray
    basis: str
    test_groups: frozenset[int]
    left_out: dict[str, int]  # By final label, and "" for answers that settle on none.

    @property
    def is_trained_on(self) -> np.ndarray:
        return ~self.is_test & (self.training != NO_LABEL)

    @property
    def can_calibrate(self) -> bool:
        return int(self.is_trained_on.sum()) >= FEWEST_TO_SCALE and not self.what_is_missing()

    def folds(self, seed: int, count: int = FOLDS) -> np.ndarray:
        folds, inside = np.full(len(self.groups), HeldOut.TEST), ~self.is_test
        folds[inside] = grouped_folds(self.groups[inside], self.training[inside], count, seed)
        return folds

    @property
    def fingerprint(self) -> str:
        """Differs if training again would learn from, or be scored on, anything else."""
        return _hash(self.item_ids, self.groups, self.is_test, self.training, self.scoring, self.weights)

    @property
    def scoring_fingerprint(self) -> str:
        return _hash(*(array[self.weights > 0] for array in (self.item_ids, self.groups, self.scoring, self.weights)))

    def counts(self) -> dict[str, Any]:
        labels = np.bincount(self.training[self.is_trained_on], minlength=len(SENTIMENTS)).tolist()
        return {
            "fingerprint": self.fingerprint,
            "trained_on": sum(labels),
            "labels": dict(zip(SENTIMENTS, labels, strict=True)),
            "kept_for_test": int(self.is_test.sum()),
            "scored_on": int((self.weights > 0).sum()),
            "left_out": {label or "no_final_label": count for label, count in self.left_out.items()},
        }

    def what_is_left_out(self) -> str:
        reasons = [
            f"{count:,} labelled “{NAMES[label].lower()}”" if label else f"{count:,} whose answers give no final label"
            for label, count in sorted(self.left_out.items(), reverse=True)
        ]
        return f"Left out of training: {', '.join(reasons)}." if reasons else ""

    def what_is_missing(self) -> str:
        """One sentence, or nothing if a model can be trained."""
        groups, labels = self.groups[self.is_trained_on], self.training[self.is_trained_on]
        seen = {label: len(np.unique(groups[labels == CODES[label]])) for label in SENTIMENTS}
        present = [label for label in SENTIMENTS if seen[label]]
        where = " outside the test set" if self.is_test.any() else ""
        if (tweets := len(np.unique(groups))) < FEWEST_TWEETS:
            return (
                f"Training needs at least {FEWEST_TWEETS} different tweets labelled positive, neutral or negative"
                f"{where}, and this project has {tweets or 'none'}."
            )
        if len(present) == 1:
            others = " or ".join(label for label in SENTIMENTS if not seen[label])
            return f"Every label{where} is {present[0]}, and training also needs tweets labelled {others}."
        if rare := [label for label in present if seen[label] < FEWEST_OF_A_LABEL]:
            return (
                f"Only one tweet{where} is labelled {' and only one '.join(rare)}, "
                f"and training needs at least {FEWEST_OF_A_LABEL} different tweets for each label in use."
            )
        return ""


def training_data(project: Project) -> TrainingData:
    fields = ("tweet_id", "target_id", "pk", "tweet__group_key", "final_label", "blind_label")
    # Two queries, so that the usual one can use the index of answered items. An adjudicator may rule on any item.
    rows = sorted(
        {
            *project.items.filter(answer_count__gt=0).values_list(*fields),
            *project.decisions.values_list(*(f"item__{field}" for field in fields)),
        }
    )
    left_out = Counter(final for *_, final, _ in rows if final not in SENTIMENTS)
    code = {label: CODES[label] for label in SENTIMENTS}.get
    table = np.array([(*ids, code(final, NO_LABEL), code(blind, NO_LABEL)) for *ids, final, blind in rows], np.int64)
    table = table.reshape(-1, len(fields))
    table = table[(table[:, -2:] != NO_LABEL).any(axis=1)]
    item_ids, groups, training, scoring = table[:, 2:].T

    test_entries = BatchItem.objects.filter(batch__project=project, batch__is_test=True)
    test_groups = frozenset(test_entries.values_list("item__tweet__group_key", flat=True))
    basis, weights = _weights(project, item_ids, scoring != NO_LABEL)
    is_test = np.isin(groups, list(test_groups))
    return TrainingData(
        item_ids, table[:, :2], groups, is_test, training, scoring, weights, basis, test_groups, left_out
    )


def _hash(*arrays: np.ndarray) -> str:
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()[:16]


def _weights(project: Project, item_ids: np.ndarray, can_score: np.ndarray) -> tuple[str, np.ndarray]:
    """The first basis that has a label to score, and each item's weight in it."""
    for basis, test_only in ((Model.Basis.TEST, True), (Model.Basis.RANDOM, False)):
        inverse = {
            label.item_id: 1 / label.chance for label in sampled_labels(project, test_only=test_only) if label.chance
        }
        if (weights := can_score * np.array([inverse.get(pk, 0.0) for pk in item_ids.tolist()])).any():
            return basis.value, weights
    return Model.Basis.ALL.value if can_score.any() else "", can_score.astype(float)
