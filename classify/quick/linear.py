"""A linear model of an encoder's pooled vectors and the paper's features.

The same words can praise one target and blame another. So a target with enough labels gets weights of its own, fitted
to what the shared weights get wrong. They are kept only in a project where they help on held-out labels.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from annotate.labels import SENTIMENTS
from annotate.mentions import name_key
from classify.evaluation.folds import grouped_folds
from classify.jiang.examples import Example
from classify.jiang.feature_table import FeatureTable
from classify.networks.scaling import fit_scaling
from classify.quick.ridge import INNER_FOLDS, Ridge, fit_ridge

# How freely the encoder's vectors and the paper's features are weighted: one over their penalties.
DENSE, SPARSE = 0.2, 0.005
USUAL_SLOPE = 5.0
FEWEST_LABELS, MOST_TARGETS = 10, 100
# How firmly the targets' own weights are doubted, so that a few lucky labels do not bring them in.
DOUBT = 2.0
LEAST_TRUST, MOST_TRUST = 0.5, 2.0


@dataclass(frozen=True)
class Features:
    dense: np.ndarray
    table: FeatureTable
    targets: np.ndarray

    @classmethod
    def of(cls, examples: Sequence[Example], dense: np.ndarray, table: FeatureTable) -> Features:
        return cls(dense, table, np.array([name_key(example.target) for example in examples], object))

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, rows: Any) -> Features:
        return Features(self.dense[rows], self.table[rows], self.targets[rows])


class Weights(NamedTuple):
    dense: np.ndarray
    sparse: np.ndarray
    biases: np.ndarray
    named: np.ndarray  # Ascending: for each row of `sparse`, the number of its feature.

    def scores(self, dense: np.ndarray, matrix: csr_array, numbers: np.ndarray) -> np.ndarray:
        """`numbers` has the feature of each of the matrix's columns."""
        wanted = numbers[matrix.indices]
        rows = self.named[:-1].searchsorted(wanted)
        known = matrix.data.astype(float) * (self.named[rows] == wanted)
        on_sparse = csr_array((known, rows, matrix.indptr), (len(dense), len(self.named))) @ self.sparse
        return dense @ self.dense.astype(float) + on_sparse + self.biases


@dataclass(frozen=True)
class Linear:
    numbers: dict[str, int]  # of the features, by name
    shared: Weights
    own: dict[str, Weights]

    @classmethod
    def fit(cls, features: Features, y: np.ndarray, groups: np.ndarray, shares: np.ndarray, seed: int) -> Linear:
        """`shares` has each pool's part in the dense features."""
        centre = features.dense.mean(axis=0)
        dense = features.dense - centre
        # Each pool gets its share of the variance, and a direction that hardly varies is not blown up.
        variance = np.einsum("ij,ij->j", dense, dense).reshape(len(shares), -1) / len(y)
        variance += variance.mean() / 100 + 1e-9
        stretch = np.sqrt(DENSE * shares[:, None] / variance.shape[1] / variance).astype(np.float32).ravel()
        dense *= stretch
        seen, root = np.unique(features.table.matrix.indices), np.float32(SPARSE**0.5)
        sparse = features.table.matrix[:, seen] * root
        truth, folds = np.eye(len(SENTIMENTS), dtype=np.float32)[y], grouped_folds(groups, y, INNER_FOLDS, seed)
        usual = truth.mean(axis=0)
        shared = fit_ridge(dense, sparse, (truth - usual)[:, None], folds)

        own, of_own = {}, np.zeros_like(truth)
        for target, count in Counter(features.targets).most_common(MOST_TARGETS):
            if FEWEST_LABELS <= count < len(y):
                rows = np.flatnonzero(features.targets == target)
                named = np.unique(sparse[rows].indices)
                ridge = fit_ridge(dense[rows], sparse[rows][:, named], shared.left[rows], folds[rows])
                own[target], of_own[rows] = (ridge, named), ridge.held_out
        trust = _trust(shared.held_out, of_own, truth - usual)
        matrix, shifts = fit_scaling(usual + shared.held_out + trust * of_own, y, USUAL_SLOPE)

        def calibrated(ridge: Ridge, named: np.ndarray, weight: float) -> Weights:
            on_dense = (weight * stretch[:, None] * ridge.on_dense @ matrix).astype(np.float32)
            on_sparse = (weight * root * ridge.on_sparse @ matrix).astype(np.float32)
            return Weights(on_dense, on_sparse, -centre @ on_dense, named)

        return cls(
            {features.table.names[column]: number for number, column in enumerate(seen)},
            calibrated(shared, np.arange(len(seen)), 1),
            {target: calibrated(*fitted, trust) for target, fitted in own.items() if trust},
        ).shifted(usual @ matrix + shifts)

    def shifted(self, shifts: np.ndarray) -> Linear:
        return replace(self, shared=self.shared._replace(biases=self.shared.biases + shifts))

    def scores(self, features: Features) -> np.ndarray:
        """Calibrated logits."""
        dense, matrix, names = features.dense, features.table.matrix, features.table.names
        numbers = np.fromiter(map(self.numbers.get, names, repeat(-1)), np.intp, len(names))
        scores = self.shared.scores(dense, matrix, numbers)
        for target in self.own.keys() & set(features.targets):
            rows = np.flatnonzero(features.targets == target)
            scores[rows] += self.own[target].scores(dense[rows], matrix[rows], numbers)
        return scores

    def stored(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """A part of a card, and arrays by name."""
        arrays = self.shared._asdict()
        del arrays["named"]
        for place, weights in enumerate(self.own.values()):
            arrays |= {f"{name} {place}": values for name, values in weights._asdict().items()}
        return {"names": list(self.numbers), "targets": list(self.own)}, arrays

    @classmethod
    def restored(cls, card: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Linear:
        shared = Weights(arrays["dense"], arrays["sparse"], arrays["biases"], np.arange(len(card["names"])))
        own = {
            target: Weights(*(arrays[f"{name} {place}"] for name in Weights._fields))
            for place, target in enumerate(card.get("targets", ()))
        }
        classes = len(SENTIMENTS)
        for each in (shared, *own.values()):
            shapes = each.dense.shape, each.sparse.shape, each.biases.shape
            if shapes != ((len(shared.dense), classes), (len(each.named), classes), (classes,)):
                raise ValueError("The weights do not fit one another.")
        return cls({name: number for number, name in enumerate(card["names"])}, shared, own)


def _trust(of_shared: np.ndarray, of_own: np.ndarray, wanted: np.ndarray) -> float:
    """How much the own weights count beside the shared ones, by a regression on the held-out scores of both."""
    both = np.array([of_shared.ravel(), of_own.ravel()], float)
    for_shared, for_own = np.linalg.solve(both @ both.T + DOUBT * np.eye(2), both @ wanted.ravel() + [DOUBT, 0])
    return float(min(for_own / for_shared, MOST_TRUST)) if for_own > LEAST_TRUST * for_shared > 0 else 0.0
