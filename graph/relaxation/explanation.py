"""Why one node's label is what it is: every neighbour's push in every round, worked out from a Record."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graph.relaxation.bearings import Bearing, Learned, Push, unordered_pairs
from graph.relaxation.evidence import FLOOR, certain, softmax
from graph.relaxation.links import distinct
from graph.relaxation.record import Record
from graph.relaxation.relations import SAME_AUTHOR, Relation


@dataclass(frozen=True)
class Explanation:
    """Neighbours come strongest first. Round 0 is the text alone, and has no pushes."""

    log_text: np.ndarray
    neighbours: np.ndarray
    relations: np.ndarray  # each neighbour's links, as bits by Relation
    is_human: np.ndarray  # whether it spoke by a human label
    sides: np.ndarray  # where it is on another target, how the two targets stand to each other
    said: np.ndarray  # (neighbours, rounds, labels)
    pushes: np.ndarray  # (neighbours, rounds, labels), in log-probability

    @cached_property
    def scores(self) -> np.ndarray:
        return self.log_text + self.pushes.sum(axis=0)

    @cached_property
    def probabilities(self) -> np.ndarray:
        return softmax(self.scores)

    @property
    def old(self) -> int:
        return int(self.log_text.argmax())

    @property
    def new(self) -> int:
        return int(self.scores[-1].argmax())

    @property
    def rival(self) -> int:
        """What the new label is weighed against: the old one, or where nothing changed, the runner-up."""
        return self.old if self.old != self.new else int(np.argsort(-self.scores[-1], kind="stable")[1])

    @property
    def turned_in(self) -> int:
        """The round since which the label has been the new one."""
        return int(np.flatnonzero(np.append(True, self.scores.argmax(axis=1) != self.new))[-1])

    @cached_property
    def log_odds(self) -> np.ndarray:
        return self.scores[:, self.new] - self.scores[:, self.rival]

    @cached_property
    def signed_pushes(self) -> np.ndarray:
        """(neighbours, rounds). In each round they add up to the change in `log_odds` since round 0."""
        return self.pushes[:, :, self.new] - self.pushes[:, :, self.rival]

    @cached_property
    def decisive(self) -> np.ndarray:
        """Marks each neighbour without whose push the old label would stand."""
        return ((self.scores[-1] - self.pushes[:, -1]).argmax(axis=1) == self.old) & (self.old != self.new)

    @cached_property
    def causes(self) -> np.ndarray:
        """The decisive neighbours, or else the strongest few without which the old label would stand."""
        if self.old == self.new or self.decisive.any():
            return np.flatnonzero(self.decisive)
        order = np.argsort(-self.signed_pushes[:, -1], kind="stable")
        stands = (self.scores[-1] - self.pushes[order, -1].cumsum(axis=0)).argmax(axis=1) == self.old
        return order[: stands.argmax() + 1]

    def relations_of(self, place: int) -> list[Relation]:
        """The closest tie first."""
        found = [relation for relation in Relation if self.relations[place] >> relation & 1]
        return sorted(found, key=lambda relation: (not relation.in_paper, relation in SAME_AUTHOR))


@dataclass
class _Apart:
    """A Hearing of one node's links, with a row per link."""

    degree: np.ndarray
    own_log_text: np.ndarray
    sender_priors: np.ndarray
    pairs: np.ndarray

    def target_pairs(self) -> np.ndarray:
        return self.pairs

    def weighted(self, weights: np.ndarray) -> Push:
        return lambda values: weights[:, None] * values


def lone_pushes(bearing: Bearing, prior: np.ndarray) -> np.ndarray:
    """A row for each label: how a sole neighbour that surely has it would push an average tweet."""
    hearing = _Apart(np.ones(3, np.float32), np.log(prior), np.tile(prior, (3, 1)), np.full(3, -1))
    return bearing.listen(hearing)(certain(np.arange(3)))


def explain(record: Record, node: int) -> Explanation:
    graph, fold = record.graph, int(record.folds[node])
    n_iter, bearings = record.pass_of(fold)
    log_text = np.log(np.maximum(record.text[node], FLOOR, dtype=float))
    # The paper's links are shown even where they were given no weight; the others only where they count.
    linked = {r: links.senders_to(node) for r, links in graph.links.items() if r.in_paper or r in bearings}
    neighbours = distinct(np.concatenate([np.empty(0, np.int32), *linked.values()]))
    is_human = record.heard(fold, neighbours)
    alone = np.where(is_human[:, None], certain(record.labels[neighbours]), record.text[neighbours])
    said = np.repeat(alone[:, None], n_iter + 1, axis=1)
    pushes, relations = np.zeros(said.shape), np.zeros(len(neighbours), np.int32)
    sides = np.zeros(len(neighbours))
    for relation, senders in reversed(linked.items()):
        rows = neighbours.searchsorted(senders)
        relations[rows] |= 1 << relation
        if relation in bearings and len(senders):
            targets, sent = graph.target[senders], record.sent(fold, relation.family, senders)
            degree = np.full(len(senders), len(senders), np.float32)
            pairs = unordered_pairs(targets, graph.target[node])
            push = bearings[relation].listen(_Apart(degree, log_text, record.priors[targets], pairs))
            np.add.at(pushes[:, 1:], rows, np.stack([push(sent[:, index]) for index in range(n_iter)], axis=1))
            said[rows, 1:] = sent
            if isinstance(bearing := bearings[relation], Learned):
                sides[rows] = bearing.sides_of(pairs)

    columns = neighbours, relations, is_human, sides, said, pushes
    found = Explanation(log_text, *columns)
    order = np.lexsort((-abs(found.signed_pushes[:, -1]), ~found.decisive))
    return Explanation(log_text, *(column[order] for column in columns))
