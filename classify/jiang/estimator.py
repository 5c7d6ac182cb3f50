"""Jiang et al., section 3: subjective or neutral, then positive or negative, each by a linear SVM."""

import io
from collections.abc import Iterable
from itertools import repeat
from typing import Self

import numpy as np
import orjson
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from annotate.labels import CODES, NEUTRAL, POSITIVE, SENTIMENTS
from classify.jiang.evidence import Evidence, FiredArc, Node, Step
from classify.jiang.examples import Example
from classify.jiang.extended_targets import Terms, extended_targets
from classify.jiang.feature_table import FeatureTable
from classify.jiang.features import features
from classify.jiang.rules import arcs
from classify.jiang.svm import fit_step
from classify.jiang.tree import Tree
from classify.linguistics.lexicons import Lexicon, default_lexicon

Examples = Iterable[Example] | FeatureTable


class PaperModel(ClassifierMixin, BaseEstimator):
    """Classify examples as 0, 1 or 2, in the order of SENTIMENTS.

    `terms` are each target's extended targets, as `association` finds them. `lexicon` defaults to VADER's.
    """

    def __init__(
        self, terms: Terms | None = None, lexicon: Lexicon | None = None, cost: float = 0.007, seed: int = 0
    ) -> None:
        self.terms = terms
        self.lexicon = lexicon
        self.cost = cost
        self.seed = seed

    def featurise(self, examples: Examples) -> FeatureTable:
        """Needs no fit, and the result serves every clone of this model in place of the examples."""
        if isinstance(examples, FeatureTable):
            return examples
        terms, lexicon = self.terms or {}, self.lexicon or default_lexicon()
        return FeatureTable.of(features(example, terms, lexicon) for example in examples)

    def fit(self, examples: Examples, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Examples of one group stay together when scores are held out to calibrate the probabilities."""
        table, y = self.featurise(examples), np.asarray(y)
        self.classes_ = np.arange(len(SENTIMENTS))
        if len(y) != len(table) or not len(y) or not np.isin(y, self.classes_).all():
            raise ValueError("Training needs examples, and for each a label of 0, 1 or 2.")
        groups = np.arange(len(y)) if groups is None else np.asarray(groups)
        seen = np.unique(table.matrix.indices)
        matrix, subjective = table.matrix[:, seen].astype(np.float64), y != CODES[NEUTRAL]
        steps = [
            fit_step(matrix, subjective, groups, self.cost, self.seed),
            fit_step(matrix[subjective], y[subjective] == CODES[POSITIVE], groups[subjective], self.cost, self.seed),
        ]
        weights = np.column_stack([weights for weights, _ in steps])
        return self._learned([table.names[column] for column in seen], weights, [bias for _, bias in steps])

    def _learned(self, names: list[str], weights: np.ndarray, biases: list[float]) -> Self:
        self.classes_ = np.arange(len(SENTIMENTS))
        self.rows_ = {name: row for row, name in enumerate(names)}
        self.weights_, self.biases_ = weights.astype(np.float32), biases
        return self

    def _weights_of(self, names: list[str]) -> np.ndarray:
        check_is_fitted(self)
        rows = np.fromiter(map(self.rows_.get, names, repeat(-1)), np.intp, len(names))
        weights = np.zeros((len(names), 2))
        weights[rows >= 0] = self.weights_[rows[rows >= 0]]
        return weights

    def predict_proba(self, examples: Examples) -> np.ndarray:
        table = self.featurise(examples)
        subjective, positive = expit(table.matrix @ self._weights_of(table.names) + self.biases_).T
        return np.column_stack([subjective * positive, 1 - subjective, subjective * (1 - positive)])

    def predict(self, examples: Examples) -> np.ndarray:
        return self.predict_proba(examples).argmax(axis=1)

    def explain(self, example: Example) -> Evidence:
        table, tree = self.featurise([example]), Tree(example)
        targets = extended_targets(tree, example.target, (self.terms or {}).get(example.target, {}))
        pushes = self._weights_of(table.names) * table.matrix.toarray().T
        subjectivity, polarity = (
            Step(
                float(expit(push.sum() + bias)),
                bias,
                [(table.names[row], float(push[row])) for row in np.argsort(-abs(push)) if push[row]],
            )
            for push, bias in zip(pushes.T, self.biases_, strict=True)
        )
        return Evidence(
            tree.text,
            [Node(*span, targets.get(node, "")) for node, span in enumerate(zip(tree.starts, tree.ends, strict=True))],
            [FiredArc(arc.rule, arc.word, arc.target, arc.feature(tree)) for arc in arcs(tree, targets)],
            subjectivity,
            polarity,
            self.predict_proba(table)[0].tolist(),
        )

    def to_bytes(self) -> bytes:
        check_is_fitted(self)
        card = orjson.dumps({"settings": self.get_params(), "names": list(self.rows_), "biases": self.biases_})
        np.savez_compressed(stream := io.BytesIO(), card=np.frombuffer(card, np.uint8), weights=self.weights_)
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            card = orjson.loads(arrays["card"].tobytes())
            return cls(**card["settings"])._learned(card["names"], arrays["weights"], card["biases"])
