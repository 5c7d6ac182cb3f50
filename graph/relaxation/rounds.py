"""Relaxation labelling (Angelova and Weikum, 2006) on sparse arrays: one pass, with one fold's labels hidden."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from graph.relaxation.bearings import Bearings, Product, Push, unordered_pairs
from graph.relaxation.evidence import Evidence, certain, softmax
from graph.relaxation.links import Graph, Links
from graph.relaxation.relations import Family


@dataclass(frozen=True)
class Voices:
    """What the senders of one family said: `rounds[r]` gave every probability of round r + 1."""

    senders: np.ndarray
    rounds: list[np.ndarray]


@dataclass(frozen=True)
class Pass:
    fold: int
    nodes: np.ndarray  # the items of this fold that have a neighbour; the rest keep the text's answer to the last bit
    probabilities: np.ndarray
    changed: np.ndarray  # those of `nodes` whose label changed
    causes: np.ndarray  # for each of them, the Family that pushed hardest for the new label against the old
    heard: np.ndarray
    voices: dict[Family, Voices]
    n_iter: int
    converged: bool

    def answer(self, probabilities: np.ndarray) -> None:
        probabilities[self.nodes] = self.probabilities


@dataclass
class Summed:
    """A Hearing with a row per node."""

    graph: Graph
    links: Links
    columns: np.ndarray  # each link's sender, as a row of what is sent
    own_log_text: np.ndarray
    sender_priors: np.ndarray

    def __post_init__(self) -> None:
        counts = np.bincount(self.links.receivers, minlength=len(self.graph))
        self.degree = np.repeat(counts.astype(np.float32), counts)
        self.starts = np.append(0, np.cumsum(counts)).astype(np.int32)

    def target_pairs(self) -> np.ndarray:
        return unordered_pairs(self.graph.target[self.links.receivers], self.graph.target[self.links.senders])

    def weighted(self, weights: np.ndarray) -> Push:
        shape = len(self.graph), len(self.sender_priors)
        return partial(sparse.csr_array.dot, sparse.csr_array((weights, self.columns, self.starts), shape=shape))


class Channel:
    """One family's links: who sends over them, and the pushes that come of it."""

    def __init__(self, graph: Graph, bearings: Bearings, log_text: np.ndarray, priors: np.ndarray) -> None:
        sends = np.zeros(len(graph), bool)
        for relation in bearings:
            sends[graph.links[relation].senders] = True
        self.senders, rows = np.flatnonzero(sends), np.cumsum(sends, dtype=np.int32) - 1
        self.echoes = any(isinstance(bearing, Product) for bearing in bearings.values())
        sender_priors = priors.take(graph.target[self.senders], axis=0)
        self.listeners = [
            bearing.listen(Summed(graph, links := graph.links[relation], rows[links.senders], log_text, sender_priors))
            for relation, bearing in bearings.items()
        ]

    def pushes(self, sent: np.ndarray) -> np.ndarray:
        first, *others = (listen(sent) for listen in self.listeners)
        return sum(others, first)


def relax(
    graph: Graph, evidence: Evidence, bearings: Bearings, fold: int, damping: float, tol: float, max_iter: int
) -> Pass:
    """A tweet never sends over one family of links what it heard over that family, except under `product`.

    An author's tweets all hear each other directly. Passing their words on would count each many times, and return
    a tweet's own text to it as a second opinion. Echoes still come round through two families, and in a dense graph
    would grow until everyone agreed, so the damping compounds: each round takes a smaller step than the last.
    """
    text, heard, priors = evidence.text_without(fold), evidence.heard_without(fold, graph), evidence.priors(graph)
    log_text = np.log(text)
    text[heard] = certain(evidence.labels[heard])
    channels = {
        family: Channel(graph, chosen, log_text, priors)
        for family in Family
        if (chosen := {r: bearing for r, bearing in bearings.items() if r.family == family and r in graph.links})
    }
    voices = {family: Voices(c.senders, [text.take(c.senders, axis=0)]) for family, c in channels.items()}
    free = {family: ~heard[c.senders, None] for family, c in channels.items()}

    scores, n_iter, converged = log_text, 0, not channels
    pushes: dict[Family, np.ndarray] = {}
    while not converged and n_iter < max_iter:
        n_iter += 1
        pushes = {family: channel.pushes(voices[family].rounds[-1]) for family, channel in channels.items()}
        scores = sum(pushes.values(), log_text)
        moves = {}
        for family, channel in channels.items():
            move = softmax((scores if channel.echoes else scores - pushes[family]).take(channel.senders, axis=0))
            move -= voices[family].rounds[-1]
            move *= free[family] * np.float32((1 - damping) ** n_iter)
            moves[family] = move
        converged = all(max(move.max(), -move.min()) < tol for move in moves.values())
        if not converged and n_iter < max_iter:
            for family, move in moves.items():
                move += voices[family].rounds[-1]
                voices[family].rounds.append(move)
    nodes = np.flatnonzero(graph.linked(bearings) & (evidence.folds[: graph.n_items] == fold))
    probabilities = softmax(scores.take(nodes, axis=0))
    old, new = evidence.text.take(nodes, axis=0).argmax(axis=1), probabilities.argmax(axis=1)
    changed, old, new = nodes[old != new], old[old != new], new[old != new]
    leads = np.full((len(Family), len(changed)), -np.inf)
    for family, push in pushes.items():
        leads[family] = push[changed, new] - push[changed, old]
    return Pass(fold, nodes, probabilities, changed, leads.argmax(axis=0), heard, voices, n_iter, converged)
