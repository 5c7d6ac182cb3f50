"""Relaxation as a plain loop over a networkx graph: slow, and short enough to check by eye."""

from math import exp, log

import networkx as nx

from graph.relaxation.bearings import DOUBT, Bearing, Bearings, Learned, Pooled, Product
from graph.relaxation.evidence import Evidence
from graph.relaxation.links import Graph
from graph.relaxation.relations import Relation

Three = list[float]


def to_networkx(graph: Graph, evidence: Evidence, fold: int) -> nx.MultiDiGraph:
    network = nx.MultiDiGraph()
    priors, hidden = (
        evidence.priors(graph).tolist(),
        set(graph.group[evidence.folds == fold].tolist() if fold >= 0 else ()),
    )
    columns = (evidence.text_without(fold), evidence.labels, graph.target, graph.group)
    for node, (text, label, target, group) in enumerate(zip(*(column.tolist() for column in columns), strict=True)):
        known = None if label < 0 or group in hidden else [float(code == label) for code in range(3)]
        network.add_node(node, text=text, known=known, target=target, prior=priors[target])
    for relation, links in graph.links.items():
        network.add_edges_from(zip(links.senders.tolist(), links.receivers.tolist(), strict=True), relation=relation)
    return network


def push(bearing: Bearing, said: Three, sender: dict, receiver: dict, degree: int) -> Three:
    if isinstance(bearing, Product):
        return [log(sum(said[k] * bearing.conditional[k][c] for k in range(3))) for c in range(3)]
    if isinstance(bearing, Pooled):
        return [bearing.share / degree * log(max(said[c], DOUBT) / receiver["text"][c]) for c in range(3)]
    assert isinstance(bearing, Learned)
    surprise = [said[k] - sender["prior"][k] for k in range(3)]
    pushes = [sum(surprise[k] * bearing.matrix[k][c] for k in range(3)) + bearing.matrix[3][c] for c in range(3)]
    low, high = sorted((sender["target"], receiver["target"]))
    if (pair := low << 32 | high) in bearing.pairs:
        lean = bearing.sides[bearing.pairs.index(pair)] * (surprise[0] - surprise[2])
        pushes = [pushes[0] + lean, pushes[1], pushes[2] - lean]
    return [3 / (degree + 2) * value for value in pushes]


def normalised(text: Three, pushes: list[Three]) -> Three:
    scores = [log(text[c]) + sum(each[c] for each in pushes) for c in range(3)]
    odds = [exp(score - max(scores)) for score in scores]
    return [value / sum(odds) for value in odds]


def relax_plainly(network: nx.MultiDiGraph, bearings: Bearings, damping: float, rounds: int) -> list[Three]:
    family_of = {relation: relation.family for relation in bearings}
    echoes = any(isinstance(bearing, Product) for bearing in bearings.values())
    sent = {
        node: {
            family_of[r]: data["known"] or data["text"]
            for *_, r in network.out_edges(node, data="relation")
            if r in bearings
        }
        for node, data in network.nodes(data=True)
    }
    probabilities = [text for _, text in network.nodes(data="text")]
    for done in range(rounds):
        following: dict[int, dict] = {}
        step = (1 - damping) ** (done + 1)
        for node, data in network.nodes(data=True):
            senders: dict[Relation, list[int]] = {}
            for sender, _, relation in network.in_edges(node, data="relation"):
                if relation in bearings:
                    senders.setdefault(relation, []).append(sender)
            heard = [
                (family_of[r], push(bearings[r], sent[each][family_of[r]], network.nodes[each], data, len(linked)))
                for r, linked in senders.items()
                for each in linked
            ]
            probabilities[node], following[node] = normalised(data["text"], [pushed for _, pushed in heard]), {}
            for family, last in sent[node].items():
                new = data["known"] or normalised(
                    data["text"], [pushed for by, pushed in heard if echoes or by != family]
                )
                following[node][family] = [(1 - step) * last[c] + step * new[c] for c in range(3)]
        sent = following
    return probabilities
