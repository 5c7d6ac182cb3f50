"""Where things go in a neighbourhood's two pictures: the graph, and the bars that add its pushes up."""

from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import hypot
from typing import Any

import networkx as nx
import numpy as np

from annotate.labels import SENTIMENTS
from graph.neighbourhood import Neighbourhood, Step
from graph.relaxation.relations import Family

RADIUS_X, RADIUS_Y = 165, 150
CENTRE_RADIUS, NODE_RADIUS = 44, 19
# The room for a neighbour's opening words, and half the picture's width.
EXCERPT_WIDTH, EDGE = 200, 350
FOLDED = -1


@dataclass(frozen=True)
class Spoke:
    x: float
    y: float
    width: float
    favours: str  # the label that the push speaks for

    def along(self, distance: float) -> tuple[float, float]:
        share = distance / hypot(self.x, self.y)
        return round(self.x * share, 1), round(self.y * share, 1)

    @property
    def path(self) -> str:
        return "M{} {}L{} {}".format(
            *self.along(hypot(self.x, self.y) - NODE_RADIUS - 3), *self.along(CENTRE_RADIUS + 7)
        )

    @property
    def middle(self) -> tuple[float, float]:
        return self.along((hypot(self.x, self.y) - NODE_RADIUS + CENTRE_RADIUS) / 2 + 8)

    @property
    def excerpt(self) -> dict[str, float]:
        """On the node's outer side."""
        near = abs(self.x) + NODE_RADIUS + 12
        width = round(min(EXCERPT_WIDTH, EDGE - near))
        return {"x": round(near if self.x >= 0 else -near - width), "y": round(1.04 * self.y) - 18, "width": width}


def draw(around: Neighbourhood) -> dict[str, Any]:
    """The layout and the scales are those of the whole relaxation, so nothing jumps from round to round."""
    found, among = around.explanation, _among_neighbours(around)
    ring = [node for part in nx.connected_components(among) for node in sorted(part)]
    ring += [FOLDED] * bool(around.folded_count)
    # As many on the left as on the right, so that each has room for words beside it. An odd one out goes on top.
    first = np.pi * ((1 + len(ring) % 2) / max(len(ring), 1) - 0.5)
    places = nx.shell_layout([0, *ring], [[0], ring], rotate=first / 2)  # which turns the second shell twice
    unit = max(hypot(*place) for place in places.values()) or 1
    shown = found.signed_pushes[around.start : around.start + len(around.neighbours)]
    strongest = float(abs(shown).max(initial=0.5))

    def spoke(number: int, step: Step) -> Spoke:
        x, y = places[number] / unit * (RADIUS_X, RADIUS_Y)
        favours = "" if not round(step.push, 2) else around.new if step.push > 0 else around.rival
        return Spoke(round(x, 1), round(y, 1), round(2 + 4 * min(abs(step.push) / strongest, 1), 1), favours)

    spokes = {neighbour.number: spoke(neighbour.number, neighbour.step) for neighbour in around.neighbours}
    ends = np.vstack([found.log_odds[0] + shown.cumsum(axis=0), found.log_odds])
    bar = Scale(min(ends.min(), 0), max(ends.max(), 0))
    return {
        "rows": [(neighbour, spokes[neighbour.number], bar.of(neighbour.step)) for neighbour in around.neighbours],
        "folded": (spoke(FOLDED, around.folded), bar.of(around.folded)) if around.folded_count else None,
        # An author's tweets are all linked to each other, which would draw a web that says nothing.
        "chords": [
            (_chord(spokes[a], spokes[b]), family.key)
            for a, b, family in among.edges(data="family")
            if family != Family.AUTHOR
        ],
        "families": sorted({relation.family for neighbour in around.neighbours for relation in neighbour.relations}),
        "ring_before": _arcs(around.rounds[0][1]),
        "ring_after": _arcs(around.rounds[around.round][1]),
        "bar_before": bar.of(Step(around.before, 0, around.before)),
        "bar_after": bar.of(Step(around.after, 0, around.after)),
        "ahead": around.new if around.after > 0 else around.rival,
        "zero": bar.at(0),
        "rounds": [(label, _arcs(probabilities), max(probabilities)) for label, probabilities in around.rounds],
    }


def _among_neighbours(around: Neighbourhood) -> nx.Graph:
    """The paper's links between the neighbours shown, so that a thread or an author's tweets sit side by side."""
    numbers = {neighbour.post.node: neighbour.number for neighbour in around.neighbours}
    among = nx.Graph()
    among.add_nodes_from(numbers.values())
    for relation, links in around.record.graph.links.items():
        if relation.family != Family.TAG:
            for node, number in numbers.items():
                senders = links.senders_to(node)
                linked = senders[np.isin(senders, list(numbers))].tolist()
                among.add_edges_from(((number, numbers[sender]) for sender in linked), family=relation.family)
    return among


def _chord(one: Spoke, other: Spoke) -> str:
    return f"M{one.x} {one.y}L{other.x} {other.y}"


def _arcs(probabilities: list[float]) -> list[tuple[str, float, float]]:
    """Each label's start and length, out of 100."""
    ends = pairwise(accumulate((100 * share for share in probabilities), initial=0.0))
    return [
        (label, round(start, 2), round(end - start, 2)) for label, (start, end) in zip(SENTIMENTS, ends, strict=True)
    ]


@dataclass(frozen=True)
class Scale:
    """From log-odds to a percentage of a bar's width."""

    low: float
    high: float

    def at(self, value: float) -> float:
        return round(3 + 94 * float(value - self.low) / (float(self.high - self.low) or 1), 2)

    def of(self, step: Step) -> dict[str, float]:
        start, end = self.at(step.start), self.at(step.end)
        return {"start": start, "end": end, "left": min(start, end), "width": round(abs(end - start), 2)}
