"""Cross-validation folds that never part a group."""

import numpy as np
from numpy.typing import ArrayLike

FOLDS = 5


def grouped_folds(groups: ArrayLike, labels: ArrayLike | None = None, folds: int = FOLDS, seed: int = 0) -> np.ndarray:
    """Each item's fold. With labels, every fold gets about the same number of each.

    scikit-learn's StratifiedGroupKFold does the like, but takes seconds on twenty thousand groups.
    """
    distinct, group = np.unique(groups, return_inverse=True)
    names, label = np.unique(np.zeros(len(group)) if labels is None else labels, return_inverse=True)
    if not len(group):
        return group
    counts = np.zeros((len(distinct), len(names)), np.int64)
    np.add.at(counts, (group, label), 1)
    # A group counts as its rarest label, and each label's groups are dealt out like cards, the largest first.
    rarest = np.where(counts > 0, counts.sum(axis=0), len(group) + 1).argmin(axis=1)
    order = np.lexsort((np.random.default_rng(seed).permutation(len(distinct)), -counts.sum(axis=1), rarest))
    return (np.argsort(order) % folds)[group]
