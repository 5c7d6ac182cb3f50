"""Graph-based sentiment optimisation: section 5 of Jiang, Yu, Zhou, Liu and Zhao (ACL 2011)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from threadpoolctl import threadpool_limits

from graph.relaxation.bearings import Bearings, Learned, Pooled, Product
from graph.relaxation.evidence import NO_FOLD, Evidence
from graph.relaxation.links import Graph
from graph.relaxation.relations import LEARNED, METHODS, PRODUCT, SAME_AUTHOR, Family, Relation
from graph.relaxation.rounds import Pass, relax
from graph.relaxation.sample import Sample, Sampler
from graph.relaxation.strength import FEWEST_CASES, RETWEET_SHARE, Choice, choose

# What texts alone must show, in standard errors, before an author's tweets are trusted to agree.
PROOF_WITHOUT_LABELS = 3.0
# Retweets that read so unlike their originals are not repeating them.
MOST_RETWEETS_DIFFERING = 0.25


@dataclass
class Relaxation:
    """Round r moves a tweet's message (1 - `damping`)^r of the way to its belief, until none moves by `tol`.

    After `fit`, `choices_` holds the bearings and strengths of each pass, learned without the labels that it hides.
    """

    method: str = LEARNED
    relations: tuple[Relation, ...] = tuple(Relation)
    damping: float = 0.5
    tol: float = 1e-3
    max_iter: int = 20

    def fit(self, graph: Graph, evidence: Evidence, start: Bearings | None = None) -> Self:
        """`start` holds bearings learned on another corpus, which this one's labels may adjust or overrule."""
        if self.method not in METHODS:
            raise ValueError(f"The method must be one of {', '.join(METHODS)}, not {self.method!r}.")
        if not 0 <= self.damping < 1 or self.max_iter < 1:
            raise ValueError("The damping must be at least 0 and under 1, and max_iter at least 1.")
        relations = [r for r in self.relations if r in graph.links and (r.in_paper or self.method == LEARNED)]
        sampler, start = Sampler(graph, evidence, relations), _with_or_without_times(start or {})
        # The regressions are small and many. On a busy machine, BLAS's threads make them tens of times slower.
        with threadpool_limits(1, "blas"):
            choice = _count if self.method == PRODUCT else choose
            trusted = start if self.method == PRODUCT else _trusted(sampler, start)
            self.choices_ = {fold: choice(sampler.without(fold), trusted) for fold in evidence.passes}
        return self

    @property
    def transferable_(self) -> Bearings:
        """What all the labels taught, less what is particular to this corpus's targets."""
        bearings = self.choices_[NO_FOLD].bearings
        return {
            r: Learned(bearing.matrix) if isinstance(bearing, Learned) else bearing for r, bearing in bearings.items()
        }

    def passes(self, graph: Graph, evidence: Evidence) -> Iterator[Pass]:
        """Relaxes once per fold with its labels hidden, and once with all of them heard, for the nodes in no fold."""
        for fold, choice in self.choices_.items():
            if (evidence.folds == fold).any():
                yield relax(graph, evidence, choice.bearings, fold, self.damping, self.tol, self.max_iter)

    def predict_proba(self, graph: Graph, evidence: Evidence) -> np.ndarray:
        probabilities, self.n_iter_ = evidence.text.copy(), 0
        for done in self.passes(graph, evidence):
            done.answer(probabilities)
            self.n_iter_ = max(self.n_iter_, done.n_iter)
        return probabilities[: graph.n_items]


def _with_or_without_times(start: Bearings) -> Bearings:
    """What a corpus with times taught about authors must serve one without, and the other way round."""
    known = [start[relation] for relation in SAME_AUTHOR if relation in start]
    return dict.fromkeys(SAME_AUTHOR, known[0]) | start if known else start


def _trusted(sampler: Sampler, start: Bearings) -> Bearings:
    """Before any label is seen. Tags and threads are not judged by texts: they share words, whatever they think."""
    by_author = [relation for relation in sampler.relations if relation.family == Family.AUTHOR]
    trusted = choose(sampler.by_text_alone(by_author), {}, PROOF_WITHOUT_LABELS).bearings
    if retweets := sampler.graph.links.get(Relation.RETWEET):
        said = sampler.text.argmax(axis=1)
        differ = said[retweets.receivers] != said[retweets.senders]
        if differ.sum() < 2 * FEWEST_CASES or differ.mean() < MOST_RETWEETS_DIFFERING:
            trusted[Relation.RETWEET] = Pooled(RETWEET_SHARE)
    # Sides are particular to a corpus's targets, so its own texts know them better than any other corpus.
    return trusted | {r: bearing for r, bearing in start.items() if not (r.crosses_targets and r in trusted)}


def _count(sample: Sample, start: Bearings) -> Choice:
    """p(c | the neighbour's label), counted over the links into labelled nodes."""
    bearings: Bearings = {}
    for relation, heard in sample.heard.items():
        if len(heard.cases):
            counts = heard.sent.T.astype(float) @ sample.truth[heard.cases] + 1
            bearings[relation] = Product((counts / counts.sum(axis=1, keepdims=True)).tolist())
        elif relation in start:
            bearings[relation] = start[relation]
    return Choice(bearings, {r.family: 1.0 for r in bearings})
