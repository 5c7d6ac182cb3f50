"""Invented graphs, with text probabilities but no texts."""

from dataclasses import replace

import numpy as np

from graph.relaxation.bearings import Bearings, Learned, Pooled
from graph.relaxation.evidence import Evidence, softmax
from graph.relaxation.links import Graph, Links, build_graph
from graph.relaxation.relations import Relation
from graph.relaxation.tweets import Tweets

PRIOR = np.array([0.2, 0.2, 0.6])


def bare_tweets(count: int, **columns: np.ndarray) -> Tweets:
    nobody = np.full(count, -1)
    blank = Tweets(nobody, np.full(count, np.nan), np.arange(count), nobody, nobody, nobody, np.empty((0, 2), int))
    return replace(blank, **columns)


def one_target(tweets: Tweets) -> Graph:
    return build_graph(tweets, np.arange(len(tweets.group)), np.zeros(len(tweets.group), int))


def guessed(truth: np.ndarray, labelled: float = 1.0, seed: int = 0) -> Evidence:
    """A calibrated text model that is right about seven times in ten, and labels on a random share of the nodes."""
    random = np.random.default_rng(seed)
    signal = np.eye(3)[truth] + random.normal(size=(len(truth), 3))
    has_label = random.random(len(truth)) < labelled
    folds = np.where(has_label, random.integers(5, size=len(truth)), -1)
    return Evidence(softmax(signal + np.log(PRIOR)), np.where(has_label, truth, -1), folds)


def loyal_views(count: int, loyalty: float = 0.8) -> tuple[np.ndarray, np.ndarray]:
    """Authors with about four tweets each, and labels that keep to their author's view with this chance."""
    random = np.random.default_rng(0)
    author = random.integers(count // 4, size=count)
    views, whims = random.choice(3, size=(2, count), p=PRIOR)
    return author, np.where(random.random(count) < loyalty, views[author], whims)


def loyal_authors(count: int, loyalty: float = 0.8) -> tuple[Graph, np.ndarray]:
    author, truth = loyal_views(count, loyalty)
    return one_target(bare_tweets(count, author=author)), truth


def tangle(
    count: int, links: int, seed: int, relations: tuple[Relation, ...] = tuple(Relation)
) -> tuple[Graph, Evidence, Bearings]:
    """Random links and random bearings, over three targets."""
    random = np.random.default_rng(seed)
    ends = {relation: random.integers(count, size=(2, links // len(relations))) for relation in relations}
    drawn = {relation: Links.of([(receivers, senders)]) for relation, (receivers, senders) in ends.items()}
    graph = Graph(np.arange(count), random.integers(3, size=count), random.integers(count, size=count), count, drawn)
    bearings: Bearings = {}
    for relation in relations:
        sides = ([1, 2, 1 << 32 | 2], random.normal(size=3).tolist()) if relation.crosses_targets else ([], [])
        matrix = random.normal(scale=0.5, size=(4, 3)).tolist()
        bearings[relation] = Pooled(0.5) if relation == Relation.RETWEET else Learned(matrix, *sides)
    return graph, guessed(random.choice(3, size=count, p=PRIOR), 0.3, seed), bearings


def shuffled(graph: Graph, seed: int) -> Graph:
    """The same links, between other items."""
    other = np.append(np.random.default_rng(seed).permutation(graph.n_items), np.arange(graph.n_items, len(graph)))
    links = {r: Links.of([(other[found.receivers], other[found.senders])]) for r, found in graph.links.items()}
    return replace(graph, links=links)
