"""What relaxation starts from, and what it must not see."""

from dataclasses import dataclass, field

import numpy as np

from graph.relaxation.links import Graph

UNLABELLED = NO_FOLD = -1
# No text model is surer than this, so that every log-odds is finite.
FLOOR = 1e-6
PRIOR_ITEMS = 5


@dataclass(frozen=True)
class Evidence:
    """One entry per node.

    `labels` are the human labels that neighbours may hear: never a test label. A node with a fold is answered by
    the pass that hides that fold, and its `text` must come from a model that did not learn from it. `unseen` gives,
    for a fold, the nodes near it and what the text model trained without that fold says of them: the full model has
    learned the fold's labels, and would hand them back through any tweet with the same words.
    """

    text: np.ndarray
    labels: np.ndarray
    folds: np.ndarray
    unseen: dict[int, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict)

    @property
    def passes(self) -> list[int]:
        return sorted({NO_FOLD, *np.unique(self.folds).tolist()})

    def text_without(self, fold: int) -> np.ndarray:
        text = self.text.astype(np.float32)
        if fold in self.unseen:
            nodes, probabilities = self.unseen[fold]
            text[nodes] = probabilities
        return np.maximum(text, FLOOR, out=text)

    def heard_without(self, fold: int, graph: Graph) -> np.ndarray:
        """Marks the nodes whose label is evidence while a fold, with its duplicates and retweets, is hidden."""
        heard = self.labels != UNLABELLED
        if fold != NO_FOLD:
            heard &= ~np.isin(graph.group, graph.group[self.folds == fold])
        return heard

    def priors(self, graph: Graph) -> np.ndarray:
        """Each target's mean prediction: what a neighbour that says nothing new would say. No label enters it."""
        sums = np.stack([np.bincount(graph.target, column) for column in self.text.T], axis=1, dtype=float)
        sums += PRIOR_ITEMS * (sums.sum(axis=0) + FLOOR) / (sums.sum() + FLOOR)
        return (sums / sums.sum(axis=1, keepdims=True)).astype(np.float32)


def certain(labels: np.ndarray) -> np.ndarray:
    return np.eye(3, dtype=np.float32)[labels]


def softmax(scores: np.ndarray) -> np.ndarray:
    """By columns, since numpy reduces along an axis of three many times slower."""
    top = np.maximum(np.maximum(scores[:, 0], scores[:, 1]), scores[:, 2])
    odds = np.exp(scores - top[:, None])
    odds /= (odds[:, 0] + odds[:, 1] + odds[:, 2])[:, None]
    return odds
