"""Section 5: cross-validate one sum of kernels on one part of speech."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from sklearn.metrics import precision_recall_fscore_support

from classify.evaluation.folds import FOLDS
from classify.kernels.candidates import VERB
from classify.kernels.constituency import constituency_trees
from classify.kernels.corpus import Task
from classify.kernels.dependency import dependency_trees
from classify.kernels.kernels import Kernel, TreeKernel, VectorKernel, summed_features
from classify.kernels.predicates import predicate_trees
from classify.kernels.sentences import TW, Instance
from classify.kernels.svm import predict_exact, predict_fast, summed_gram
from classify.kernels.windows import window

TREES = {"CON": constituency_trees, "DEP": dependency_trees, "PAS": predicate_trees}
# The SVM's C for one normalised kernel. A sum of several is that many times larger, so it divides C.
COST = 0.7


class Window(NamedTuple):
    size: int
    squared: bool = True


def best_trees(part: str) -> tuple[str, ...]:
    """Section 5.2: predicate-argument structures help only with verbs."""
    return tuple(TREES) if part == VERB else ("CON", "DEP")


def build(task: Task, names: Sequence[Window | str], setting: str = TW, augmented: bool = False) -> list[Kernel]:
    instances = [Instance(sentence, index, setting, augmented) for sentence, index in task.words]
    return [
        VectorKernel((window(instance, name.size) for instance in instances), name.squared)
        if isinstance(name, Window)
        else TreeKernel(map(TREES[name], instances), partial=name != "CON")
        for name in names
    ]


def cross_validate(task: Task, kernels: Sequence[Kernel], exact: bool = False) -> np.ndarray:
    """A row of precision, recall and F for each fold."""
    predict: Callable[..., np.ndarray] = (
        partial(predict_exact, summed_gram(kernels)) if exact else partial(predict_fast, summed_features(kernels))
    )
    scores = []
    for fold in range(FOLDS):
        train, test = np.flatnonzero(task.folds != fold), np.flatnonzero(task.folds == fold)
        predicted = predict(task.yes, train, test, COST / len(kernels))
        scores.append(precision_recall_fscore_support(task.yes[test], predicted, average="binary", zero_division=0)[:3])
    return np.array(scores)
