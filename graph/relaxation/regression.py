"""Learned bearings as a logistic regression: from what the neighbours say to the label, on top of the text."""

import numpy as np
from scipy import optimize, sparse

from graph.relaxation.bearings import POLARITY, Bearings, Learned
from graph.relaxation.evidence import FLOOR, softmax
from graph.relaxation.relations import SAME_AUTHOR, Relation
from graph.relaxation.sample import Sample

# How far each kind of weight is expected to stray from its starting point. Agreement or disagreement in polarity and
# in subjectivity is learned from a few labels; any other pattern takes many.
SPREAD_OF_AGREEMENT, SPREAD_OF_CELL, SPREAD_OF_PRESENCE, SPREAD_OF_SIDE = 0.9, 0.08, 0.08, 0.65
SHAPES = np.stack(
    [
        SPREAD_OF_AGREEMENT * np.outer([1, 0, -1, 0], POLARITY / 2).ravel(),
        SPREAD_OF_AGREEMENT * np.outer([0, 1, 0, 0], [-0.5, 1, -0.5]).ravel(),
        *np.diag([SPREAD_OF_CELL] * 9 + [SPREAD_OF_PRESENCE] * 3),
    ]
)
# The correlation expected between the weights of an author's earlier and later tweets, so that few labels teach both.
LIKENESS = 0.6


class Regression:
    """The weights are a flat vector, scaled so that the penalty is half its squared length; zero means `start`."""

    def __init__(self, sample: Sample, start: Bearings) -> None:
        self.sample, n_cases = sample, len(sample.truth)
        self.relations: list[Relation] = [relation for relation in sample.heard if relation != Relation.RETWEET]
        self.surprises = np.hstack(
            [np.empty((n_cases, 0)), *(sample.heard[r].surprises(n_cases) for r in self.relations)]
        )
        alike = np.isin(self.relations, SAME_AUTHOR)
        self.sharing = np.linalg.cholesky(np.maximum(LIKENESS * np.outer(alike, alike), np.eye(len(alike))))
        self.start = np.zeros((len(self.relations), 4, 3))
        pairs, sides = [np.empty(0, np.int64)], [np.empty(0)]
        for place, relation in enumerate(self.relations):
            known = start.get(relation)
            known = known if isinstance(known, Learned) else Learned(np.zeros((4, 3)).tolist())
            self.start[place] = known.matrix
            if relation.crosses_targets:
                pairs.append(found := sample.heard[relation].pairs)
                sides.append(known.sides_of(found))
        self.pairs, self.start_sides = np.concatenate(pairs), np.concatenate(sides)
        self.crossing = [relation for relation in self.relations if relation.crosses_targets]
        self.pair_relations = np.repeat(self.crossing, [len(found) for found in pairs[1:]])
        self.n_weights = len(self.relations) * len(SHAPES) + len(self.pairs)
        self.polarities = self._polarities(None)

    def fit(self, held_out: int | None = None) -> np.ndarray:
        """A held-out case teaches no side as a sender either: a rare pair would learn its label from the link back."""
        cases = np.flatnonzero(self.sample.folds != held_out)
        surprises, polarities = self.surprises[cases], self._polarities(held_out)[cases]
        scores, truth = self.sample.scores[cases], self.sample.truth[cases]

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            matrices, sides = self._unpack(weights)
            predicted = softmax(scores + surprises @ matrices.reshape(-1, 3) + np.outer(polarities @ sides, POLARITY))
            error = predicted - truth
            of_shapes = self.sharing.T @ (surprises.T @ error).reshape(-1, 12) @ SHAPES.T
            gradient = np.append(of_shapes, SPREAD_OF_SIDE * (error @ POLARITY) @ polarities)
            return weights @ weights / 2 - np.vdot(truth, np.log(predicted + FLOOR**2)), gradient + weights

        guess = np.zeros(self.n_weights)
        if not self.n_weights:
            return guess
        return optimize.minimize(loss, guess, jac=True, method="L-BFGS-B", options={"ftol": 1e-6, "maxiter": 200}).x

    def pushes(self, weights: np.ndarray, cases: np.ndarray) -> dict[Relation, np.ndarray]:
        (matrices, sides), polarities = self._unpack(weights), self.polarities[cases]
        return {
            relation: self.surprises[cases, 4 * place : 4 * place + 4] @ matrices[place]
            + np.outer(polarities @ (sides * (self.pair_relations == relation)), POLARITY)
            for place, relation in enumerate(self.relations)
        }

    def bearing(self, weights: np.ndarray, relation: Relation, strength: float) -> Learned:
        (matrices, sides), own = self._unpack(weights), self.pair_relations == relation
        matrix = matrices[self.relations.index(relation)]
        return Learned((strength * matrix).tolist(), self.pairs[own].tolist(), (strength * sides[own]).tolist())

    def _polarities(self, unheard: int | None) -> sparse.csr_array:
        n_cases = len(self.sample.truth)
        blocks = [self.sample.heard[relation].polarities(n_cases, unheard) for relation in self.crossing]
        return sparse.hstack([sparse.csr_array((n_cases, 0)), *blocks], format="csr")

    def _unpack(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        shapes, sides = np.split(weights, [len(self.relations) * len(SHAPES)])
        matrices = (self.sharing @ shapes.reshape(-1, len(SHAPES)) @ SHAPES).reshape(-1, 4, 3)
        return self.start + matrices, self.start_sides + SPREAD_OF_SIDE * sides
