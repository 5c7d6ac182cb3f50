"""What relaxation gains on real corpora, and what it costs on a million items."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from annotate.readers.survey import Options
from benchmarks import graph_scale
from benchmarks.measuring import Result, at_least, corpus
from classify.evaluation.scores import accuracy, confusion, macro_f1
from classify.jiang.corpus import read_corpus
from graph.relaxation.estimator import Relaxation
from graph.relaxation.evidence import NO_FOLD, UNLABELLED, Evidence
from graph.relaxation.links import Graph
from graph.relaxation.relations import LEARNED, PRODUCT
from graph.study import Study
from tests.graph.worlds import shuffled

SEEDS = range(5, 10)  # The settings were chosen with 0 to 4.
SAMPLE = 400
MOST_LOST = -0.3
TARGETS = {("hcr", "accuracy"): 2.3, ("airline", "macro-F1"): 0.7}
# Stance is not sentiment, but these are the only real reply threads at hand.
STANCE = Options(
    columns={"stance": "label"},
    labels={"support": "positive", "comment": "neutral", "query": "neutral", "deny": "negative"},
)
# The election tweets have no authors, only tags between some 1,500 targets: a corpus where nothing should change.
CORPORA = {"hcr": None, "airline": None, "rumoureval": STANCE, "election-train": None}


def run() -> Iterator[Result]:
    for name, options in CORPORA.items():
        yield from gains(name, Study(read_corpus([corpus(f"{name}.csv")], options)))
    yield from graph_scale.run()


def gains(name: str, study: Study) -> Iterator[Result]:
    """Means over seeds, in points over the text alone."""
    truth, graph = study.corpus.labels, study.graph
    known, papers = (
        truth != UNLABELLED,
        replace(graph, links={r: links for r, links in graph.links.items() if r.in_paper}),
    )
    alone, found = [], {}

    def scores(probabilities: np.ndarray, scored: np.ndarray) -> np.ndarray:
        matrix = confusion(truth[scored], probabilities[: len(truth)][scored].argmax(axis=1))
        return 100 * np.array([accuracy(matrix), macro_f1(matrix)])

    def gain(graph: Graph, evidence: Evidence, scored: np.ndarray = known, method: str = LEARNED) -> np.ndarray:
        relaxed = Relaxation(method).fit(graph, evidence).predict_proba(graph, evidence)
        return scores(relaxed, scored) - scores(evidence.text, scored)

    for seed in SEEDS:
        sampled = np.random.default_rng(seed).permutation(len(truth)) < SAMPLE
        full, few = study.evidence(truth, seed), study.evidence(np.where(sampled, truth, UNLABELLED), seed)
        none = Evidence(full.text, np.full(len(graph), UNLABELLED), np.full(len(graph), NO_FOLD))
        alone.append(scores(full.text, known))
        found[seed] = {
            "learned": gain(graph, full),
            "the paper's relations only": gain(papers, full),
            "shuffled links": gain(shuffled(graph, seed), full),
            f"{SAMPLE} labels": gain(graph, few, known & ~sampled),
            f"{SAMPLE} labels, shuffled links": gain(shuffled(graph, seed), few, known & ~sampled),
            "no labels": gain(graph, none),
            PRODUCT: gain(graph, full, method=PRODUCT),
        }
    for column, measure in enumerate(("accuracy", "macro-F1")):
        yield Result(f"{name}, text alone: {measure}", float(np.mean(alone, axis=0)[column]), "%")
        for case in found[SEEDS[0]]:
            title, value = f"{name}, {case}: {measure}", float(np.mean([found[seed][case][column] for seed in SEEDS]))
            target = TARGETS.get((name, measure), MOST_LOST) if case == "learned" else MOST_LOST
            yield Result(title, value, "points") if case == PRODUCT else at_least(title, value, "points", target)
