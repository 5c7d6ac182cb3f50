"""The cases that bearings are learned from: some nodes, and what their neighbours say in the first round.

Only one end of a link needs a label, since the other speaks through its text. That is what makes a small random
sample enough.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from graph.relaxation.bearings import DOUBT, link_weights, unordered_pairs
from graph.relaxation.evidence import NO_FOLD, UNLABELLED, Evidence, certain, softmax
from graph.relaxation.links import Graph, Links, distinct
from graph.relaxation.relations import Relation

# More cases than this no longer move the weights.
MOST_CASES = 30_000
SCALING_STEPS, SHRINKAGE = 8, 3


@dataclass(frozen=True)
class Heard:
    """The links of one relation into the cases."""

    cases: np.ndarray
    sent: np.ndarray
    priors: np.ndarray
    target_pairs: np.ndarray
    sender_folds: np.ndarray

    def totals(self, weights: np.ndarray, values: np.ndarray, n_cases: int) -> np.ndarray:
        return np.stack([np.bincount(self.cases, weights * column, n_cases) for column in values.T], axis=1)

    @property
    def degree(self) -> np.ndarray:
        return np.bincount(self.cases)[self.cases]

    @cached_property
    def pairs(self) -> np.ndarray:
        return distinct(self.target_pairs)

    def surprises(self, n_cases: int) -> np.ndarray:
        """What a Learned bearing's matrix multiplies."""
        values = np.column_stack([self.sent - self.priors, np.ones(len(self.cases))])
        return self.totals(link_weights(self.degree), values, n_cases)

    def polarities(self, n_cases: int, unheard: int | None = None) -> sparse.csr_array:
        """What the side of each of `pairs` multiplies, with the senders of one fold left out."""
        surprise = self.sent - self.priors
        values = link_weights(self.degree) * (surprise[:, 0] - surprise[:, 2]) * (self.sender_folds != unheard)
        columns = self.pairs.searchsorted(self.target_pairs)
        return sparse.csr_array((values, (self.cases, columns)), shape=(n_cases, len(self.pairs)))

    def distances(self, scores: np.ndarray) -> np.ndarray:
        """What a Pooled bearing's share multiplies."""
        return self.totals(1 / self.degree, np.log(np.maximum(self.sent, DOUBT)) - scores[self.cases], len(scores))


@dataclass(frozen=True)
class Sample:
    scores: np.ndarray  # log-probabilities before any push
    truth: np.ndarray
    folds: np.ndarray
    groups: np.ndarray
    heard: dict[Relation, Heard]


class Sampler:
    def __init__(self, graph: Graph, evidence: Evidence, relations: list[Relation]) -> None:
        self.graph, self.evidence, self.relations = graph, evidence, relations
        self.priors = evidence.priors(graph)
        self.linked = graph.linked(relations)
        self.text = evidence.text_without(NO_FOLD)
        self.hidden = {fold: ~evidence.heard_without(fold, graph) for fold in evidence.passes}

        # The links into labelled nodes, and what each sender's text says to a model without the receiver's fold.
        cases = evidence.labels[: graph.n_items] != UNLABELLED
        self.labelled = _at_most(np.flatnonzero(cases & self.linked), graph)
        self.links = {
            relation: graph.links[relation].where(self.labelled[graph.links[relation].receivers])
            for relation in relations
        }
        self.said = {relation: np.empty((len(links.senders), 3), np.float32) for relation, links in self.links.items()}
        self.silent = {relation: np.empty(len(links.senders), bool) for relation, links in self.links.items()}
        for fold in evidence.passes:
            text = evidence.text_without(fold)
            for relation, (receivers, senders) in self.links.items():
                inside = evidence.folds[receivers] == fold
                self.said[relation][inside] = text[senders[inside]]
                self.silent[relation][inside] = self.hidden[fold][senders[inside]]

    def without(self, fold: int) -> Sample:
        """The labelled nodes of the other folds. Neither their own fold's labels nor this one's are heard."""
        chosen = self.labelled & ~self.hidden[fold]
        nodes, heard = np.flatnonzero(chosen), {}
        for relation, links in self.links.items():
            silent = self.silent[relation] | self.hidden[fold][links.senders]
            sent = np.where(silent[:, None], self.said[relation], certain(self.evidence.labels[links.senders]))
            kept = chosen[links.receivers]
            heard[relation] = self._heard(nodes, links.where(kept), sent[kept], self.evidence.folds)
        truth = certain(self.evidence.labels[nodes])
        scores = np.log(self.text[nodes]) + self._bias(fold)[self.graph.target[nodes]]
        return Sample(scores, truth, self.evidence.folds[nodes], self.graph.group[nodes], heard)

    def by_text_alone(self, relations: list[Relation]) -> Sample:
        """Cases that need no label: how well the neighbours' texts foretell a node's own."""
        chosen = _at_most(np.flatnonzero(self.graph.linked(relations)), self.graph)
        nodes, folds, heard = np.flatnonzero(chosen), self.graph.group % 3, {}
        for relation in relations:
            links = self.graph.links[relation]
            links = links.where(chosen[links.receivers])
            heard[relation] = self._heard(nodes, links, self.text[links.senders], folds)
        scores = np.log(self.priors[self.graph.target[nodes]])
        return Sample(scores, self.text[nodes], folds[nodes], self.graph.group[nodes], heard)

    def _bias(self, fold: int) -> np.ndarray:
        """How far the text model leans from the labels, on each target.

        Bearings are learned as if it did not. Otherwise any links at all would seem to help, by correcting the lean.
        """
        nodes = np.flatnonzero(~self.hidden[fold])
        scores, labels = np.log(self.text[nodes]), self.evidence.labels[nodes]
        # On all targets first, since a rare one has too few labels to show the lean by itself.
        overall = _lean(scores, labels, np.zeros(len(nodes), int), 1)
        return overall + _lean(scores + overall, labels, self.graph.target[nodes], len(self.priors))

    def _heard(self, nodes: np.ndarray, links: Links, sent: np.ndarray, folds: np.ndarray) -> Heard:
        (receivers, senders), target = links, self.graph.target
        pairs = unordered_pairs(target[receivers], target[senders])
        return Heard(nodes.searchsorted(receivers), sent, self.priors[target[senders]], pairs, folds[senders])


def _lean(scores: np.ndarray, labels: np.ndarray, parts: np.ndarray, n_parts: int) -> np.ndarray:
    """What to add to each part's scores for them to expect its labels, by iterative scaling."""
    by_part = sparse.csr_array((np.ones(len(parts)), (parts, np.arange(len(parts)))), (n_parts, len(parts)))
    counted, lean = by_part @ certain(labels), np.zeros((n_parts, 3))
    for _ in range(SCALING_STEPS):
        expected = by_part @ softmax(scores + lean[parts])
        lean += np.log((counted + SHRINKAGE) / (expected + SHRINKAGE * np.exp(lean)))
    return lean


def _at_most(nodes: np.ndarray, graph: Graph) -> np.ndarray:
    chosen = np.zeros(len(graph), bool)
    chosen[np.random.default_rng(0).permutation(nodes)[:MOST_CASES]] = True
    return chosen
