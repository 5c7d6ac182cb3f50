"""p(c | N(d)), which the paper leaves open: how a neighbour's label bears on a tweet's, for one relation.

A bearing turns what neighbours send into pushes, which are added to the receiver's log-probabilities. The rounds sum
the pushes by receiver and an explanation keeps them apart, through the same code, so the two cannot disagree.
"""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any, Protocol

import numpy as np

from graph.relaxation.links import look_up, pair_keys
from graph.relaxation.relations import Relation

POLARITY = np.array([1, 0, -1], np.float32)
# A human label is sent as a certainty, and counts as this close to one.
DOUBT = 1e-4

Push = Callable[[np.ndarray], np.ndarray]


class Hearing(Protocol):
    """Some links of one relation. Arrays have one entry per link, unless they say otherwise."""

    degree: np.ndarray  # the receiver's number of links by this relation
    own_log_text: np.ndarray  # one entry per row of the result
    sender_priors: np.ndarray  # one entry per row of what is sent

    def target_pairs(self) -> np.ndarray: ...

    def weighted(self, weights: np.ndarray) -> Push:
        """The function that takes a value per sender to its weighted sum per row of the result."""


def unordered_pairs(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return pair_keys(np.minimum(first, second), np.maximum(first, second))


def link_weights(degree: np.ndarray) -> np.ndarray:
    """Neighbours of one kind tell much the same story: together they count for three of them at most."""
    return (3 / (degree + np.float32(2))).astype(np.float32)


@dataclass(frozen=True)
class Learned:
    """Linear in how far the neighbour stands from its target's prior, so the prior is never counted again."""

    matrix: list[list[float]]  # a row for each of the neighbour's labels, and one for its being there at all
    # Pairs of targets, and how far a liking for one means a liking (+) or a dislike (-) for the other.
    pairs: list[int] = field(default_factory=list)
    sides: list[float] = field(default_factory=list)

    def sides_of(self, pairs: np.ndarray) -> np.ndarray:
        return np.array([*self.sides, 0], np.float32)[look_up(np.array(self.pairs), pairs)]

    def listen(self, hearing: Hearing) -> Push:
        matrix, weights = np.array(self.matrix, np.float32), link_weights(hearing.degree)
        total, priors = hearing.weighted(weights), hearing.sender_priors
        offset = matrix[3] - priors @ matrix[:3]
        if not self.pairs:
            return lambda sent: total(sent @ matrix[:3] + offset)
        by_side = hearing.weighted(weights * self.sides_of(hearing.target_pairs()))
        return lambda sent: total(sent @ matrix[:3] + offset) + by_side((sent - priors) @ POLARITY[:, None]) * POLARITY


@dataclass(frozen=True)
class Pooled:
    """A retweet and its original are one message: each moves part of the way to what is known of the other."""

    share: float

    def listen(self, hearing: Hearing) -> Push:
        total = hearing.weighted((self.share / hearing.degree).astype(np.float32))
        own = total(np.ones((len(hearing.sender_priors), 1), np.float32)) * hearing.own_log_text
        return lambda sent: total(np.log(np.maximum(sent, DOUBT))) - own


@dataclass(frozen=True)
class Product:
    """The formula read simply: a factor p(c | the neighbour's label) for every neighbour."""

    conditional: list[list[float]]

    def listen(self, hearing: Hearing) -> Push:
        total = hearing.weighted(np.ones(len(hearing.degree), np.float32))
        conditional = np.array(self.conditional, np.float32)
        return lambda sent: total(np.log(sent @ conditional))


Bearing = Learned | Pooled | Product
Bearings = dict[Relation, Bearing]


def to_plain(bearings: Bearings) -> dict[str, Any]:
    return {relation.name: [type(bearing).__name__, asdict(bearing)] for relation, bearing in bearings.items()}


def from_plain(plain: dict[str, Any]) -> Bearings:
    kinds = {kind.__name__: kind for kind in (Learned, Pooled, Product)}
    return {Relation[name]: kinds[kind](**fields) for name, (kind, fields) in plain.items()}
