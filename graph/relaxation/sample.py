"""The cases that bearings are learned from: some nodes, and what their neighbours say in the first round.

Only one end of a link needs a label, since the other speaks through its text. That is what makes a small random
sample enough.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from graph.relaxation.bearings import DOUBT, link_weights, unordered_pairs
from graph.relaxation.evidence import NO_FOLD, UNLABELLED, Evidence, certain, softmax
from graph.relaxation.links import Graph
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

    def totals(self, weights: np.ndarray, values: np.ndarray, n_cases: int) -> np.ndarray:
        return np.stack([np.bincount(self.cases, weights * column, n_cases) for column in values.T], axis=1)

    @property
    def degree(self) -> np.ndarray:
        return np.bincount(self.cases)[self.cases]

    def surprises(self, n_cases: int) -> np.ndarray:
        """What a Learned bearing's matrix multiplies."""
        values = np.column_stack([self.sent - self.priors, np.ones(len(self.cases))])
        return self.totals(link_weights(self.degree), values, n_cases)

    def polarities(self, n_cases: int) -> tuple[np.ndarray, sparse.csr_array]:
        """The pairs of targets that are linked, and what each pair's side multiplies."""
        pairs, columns = np.unique(self.target_pairs, return_inverse=True)
        surprise = self.sent - self.priors
        values = link_weights(self.degree) * (surprise[:, 0] - surprise[:, 2])
        return pairs, sparse.csr_array((values, (self.cases, columns)), shape=(n_cases, len(pairs)))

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
            heard[relation] = self._heard(nodes, *links.where(kept), sent[kept])
        truth = certain(self.evidence.labels[nodes])
        scores = np.log(self.text[nodes]) + self._bias(fold)[self.graph.target[nodes]]
        return Sample(scores, truth, self.evidence.folds[nodes], self.graph.group[nodes], heard)

    def by_text_alone(self, relations: list[Relation]) -> Sample:
        """Cases that need no label: how well the neighbours' texts foretell a node's own."""
        chosen = _at_most(np.flatnonzero(self.graph.linked(relations)), self.graph)
        nodes, heard = np.flatnonzero(chosen), {}
        for relation in relations:
            links = self.graph.links[relation]
            receivers, senders = links.where(chosen[links.receivers])
            heard[relation] = self._heard(nodes, receivers, senders, self.text[senders])
        groups = self.graph.group[nodes]
        return Sample(np.log(self.priors[self.graph.target[nodes]]), self.text[nodes], groups % 3, groups, heard)

    def _bias(self, fold: int) -> np.ndarray:
        """How far the text model leans from the labels, on each target, by iterative scaling.

        Bearings are learned as if it did not. Otherwise any links at all would seem to help, by correcting the lean.
        """
        nodes = np.flatnonzero(~self.hidden[fold])
        by_target = sparse.csr_array(
            (np.ones(len(nodes)), (self.graph.target[nodes], np.arange(len(nodes)))), (len(self.priors), len(nodes))
        )
        counted, bias = by_target @ certain(self.evidence.labels[nodes]), np.zeros(self.priors.shape)
        scores = np.log(self.text[nodes])
        for _ in range(SCALING_STEPS):
            expected = by_target @ softmax(scores + bias[self.graph.target[nodes]])
            bias += np.log((counted + SHRINKAGE) / (expected + SHRINKAGE * np.exp(bias)))
        return bias

    def _heard(self, nodes: np.ndarray, receivers: np.ndarray, senders: np.ndarray, sent: np.ndarray) -> Heard:
        target = self.graph.target
        pairs = unordered_pairs(target[receivers], target[senders])
        return Heard(nodes.searchsorted(receivers), sent, self.priors[target[senders]], pairs)


def _at_most(nodes: np.ndarray, graph: Graph) -> np.ndarray:
    chosen = np.zeros(len(graph), bool)
    chosen[np.random.default_rng(0).permutation(nodes)[:MOST_CASES]] = True
    return chosen
