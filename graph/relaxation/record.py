"""What a relaxation leaves behind: named arrays of ids and probabilities, from which any node can be explained."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import orjson

from graph.relaxation.bearings import Bearings, from_plain, to_plain
from graph.relaxation.evidence import Evidence
from graph.relaxation.links import Graph, Links
from graph.relaxation.relations import Family, Relation

if TYPE_CHECKING:
    from graph.relaxation.rounds import Pass

Named = Iterator[tuple[str, np.ndarray]]


def arrays_of_graph(graph: Graph, evidence: Evidence) -> Named:
    yield "card", _packed({"n_items": graph.n_items, "relations": list(graph.links)})
    yield from {"tweet": graph.tweet, "target": graph.target, "group": graph.group}.items()
    yield from {"text": evidence.text, "labels": evidence.labels, "folds": evidence.folds}.items()
    yield "priors", evidence.priors(graph)
    for relation, links in graph.links.items():
        yield f"{relation.key}-receivers", links.receivers
        yield f"{relation.key}-senders", links.senders


def arrays_of_pass(graph: Graph, evidence: Evidence, done: Pass, bearings: Bearings) -> Named:
    """Keeps only what the pass's own nodes heard, with each sender's rounds side by side."""
    yield f"pass{done.fold}-card", _packed({"n_iter": done.n_iter, "bearings": to_plain(bearings)})
    yield f"pass{done.fold}-heard", done.heard
    needed = graph.neighbours_of(evidence.folds == done.fold)
    for family, voices in done.voices.items():
        rows = np.flatnonzero(needed[voices.senders])
        sent = np.empty((len(rows), done.n_iter, 3), np.float32)
        for index, said in enumerate(voices.rounds):
            sent[:, index] = said.take(rows, axis=0)
        yield f"pass{done.fold}-{family.key}-senders", voices.senders[rows].astype(np.int32)
        yield f"pass{done.fold}-{family.key}-sent", sent


def _packed(card: dict[str, Any]) -> np.ndarray:
    return np.frombuffer(orjson.dumps(card), np.uint8)


class Record:
    """Reads those arrays back. Where `load` maps files into memory, the size of the graph costs a reader nothing."""

    def __init__(self, load: Callable[[str], np.ndarray]) -> None:
        self.load = load
        card = self._card("card")
        links = {
            relation: Links(load(f"{relation.key}-receivers"), load(f"{relation.key}-senders"))
            for relation in map(Relation, card["relations"])
        }
        self.graph = Graph(load("tweet"), load("target"), load("group"), card["n_items"], links)
        self.text, self.labels, self.folds, self.priors = map(load, ("text", "labels", "folds", "priors"))

    def pass_of(self, fold: int) -> tuple[int, Bearings]:
        card = self._card(f"pass{fold}-card")
        return card["n_iter"], from_plain(card["bearings"])

    def heard(self, fold: int, nodes: np.ndarray) -> np.ndarray:
        return self.load(f"pass{fold}-heard")[nodes]

    def sent(self, fold: int, family: Family, senders: np.ndarray) -> np.ndarray:
        """(senders, rounds, labels)"""
        rows = self.load(f"pass{fold}-{family.key}-senders").searchsorted(senders)
        return self.load(f"pass{fold}-{family.key}-sent").take(rows, axis=0)

    def _card(self, name: str) -> dict[str, Any]:
        return orjson.loads(self.load(name).tobytes())
