"""From a project's rows to the graph and the evidence that relaxation works on."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from django.db.models import QuerySet, Value

from annotate.bulk import CHUNK
from annotate.labels import CODES, SENTIMENTS
from annotate.models import BatchItem, Project
from classify.evaluation.folds import FOLDS
from classify.models import HeldOut, Model
from classify.training.predicting import probabilities
from graph.relaxation.evidence import NO_FOLD, UNLABELLED, Evidence
from graph.relaxation.links import Graph, build_graph, look_up
from graph.relaxation.tweets import NOBODY, Post, read_tweets
from jobs.progress import Progress


@dataclass(frozen=True)
class ProjectGraph:
    """A graph, and the rows that its numbers stand for. Items and tweets are in the order of their ids."""

    graph: Graph
    item_ids: np.ndarray
    tweet_ids: np.ndarray
    target_ids: np.ndarray

    def classify(self, model: Model, nodes: np.ndarray, progress: Progress, fold: int | None = None) -> np.ndarray:
        if not len(nodes):
            return np.empty((0, len(SENTIMENTS)))
        tweets, targets = self.tweet_ids[self.graph.tweet[nodes]], self.target_ids[self.graph.target[nodes]]
        return probabilities(model, zip(tweets.tolist(), targets.tolist(), strict=True), fold, progress)

    def by_node(self, values: QuerySet, missing: int) -> np.ndarray:
        """Spreads (item id, value) rows over the nodes, with sentiments as their codes."""
        rows = np.array([(pk, CODES.get(value, value)) for pk, value in values], np.int64).reshape(-1, 2)
        nodes, spread = look_up(self.item_ids, rows[:, 0]), np.full(len(self.graph), missing, np.int8)
        spread[nodes[nodes != NOBODY]] = rows[nodes != NOBODY, 1]
        return spread

    def labels(self, project: Project, field: str) -> np.ndarray:
        return self.by_node(project.items.filter(**{f"{field}__in": SENTIMENTS}).values_list("pk", field), UNLABELLED)


def _by_id(rows: QuerySet, *fields: str) -> Iterator[tuple]:
    """In short reads, so that no cursor stays open while a million rows pass."""
    last = 0
    while chunk := list(rows.filter(pk__gt=last).order_by("pk").values_list("pk", *fields)[: 4 * CHUNK]):
        yield from chunk
        last = chunk[-1][0]


def link_project(project: Project, progress: Progress, only: np.ndarray | None = None) -> ProjectGraph:
    """Links the items whose ids are in `only`, or all. Links are made afresh each time, from whatever has arrived."""
    ids = array("q")

    def posts() -> Iterator[Post]:
        for pk, *fields in _by_id(project.tweets.all(), *Post._fields):
            if not len(ids) % CHUNK:
                progress.report("Finding links", len(ids), project.tweet_count)
            ids.append(pk)
            yield Post(*fields)

    tweets, tweet_ids = read_tweets(posts()), np.array(ids)
    items = np.fromiter(_by_id(project.items.all(), "tweet_id", "target_id"), (np.int64, 3))
    items = items[np.isin(items[:, 1], tweet_ids) & (only is None or np.isin(items[:, 0], only))]
    target_ids, targets = np.unique(items[:, 2], return_inverse=True)
    labelled = list(project.items.filter(final_label__in=SENTIMENTS).values_list("pk", flat=True))
    graph = build_graph(
        tweets, tweet_ids.searchsorted(items[:, 1]), targets, np.flatnonzero(np.isin(items[:, 0], labelled)).tolist()
    )
    return ProjectGraph(graph, items[:, 0].copy(), tweet_ids, target_ids)


def labels_and_folds(model: Model, linked: ProjectGraph) -> tuple[np.ndarray, np.ndarray]:
    """Today's labels, less the test set's. Each labelled node is in the fold that the model held its group out of."""
    project, graph = model.project, linked.graph
    frozen = model.held_out.values_list("item_id", "fold")
    model_folds = linked.by_node(frozen, FOLDS)
    tests = BatchItem.objects.filter(batch__project=project, batch__is_test=True).values_list("item__tweet__group_key")
    testing = linked.by_node(project.items.filter(tweet__group_key__in=tests).values_list("pk", Value(1)), 0) == 1
    testing = np.isin(graph.group, graph.group[testing | (model_folds == HeldOut.TEST)])

    labels = np.where(testing, UNLABELLED, linked.labels(project, "final_label")).astype(np.int8)
    has_label = (labels != UNLABELLED) | (linked.labels(project, "blind_label") != UNLABELLED)
    # Groups that the model did not train on are held out too, in folds of their own.
    of_group = FOLDS + np.arange(graph.group.max() + 1) % FOLDS
    trained = (model_folds >= 0) & (model_folds < FOLDS)
    of_group[graph.group[trained]] = model_folds[trained]
    folds = np.where(trained, model_folds, of_group[graph.group])
    return labels, np.where(has_label & ~testing, folds, NO_FOLD).astype(np.int8)


def gather_evidence(model: Model, linked: ProjectGraph, of_items: np.ndarray, progress: Progress) -> Evidence:
    graph = linked.graph
    context = linked.classify(model, np.arange(graph.n_items, len(graph)), progress)
    evidence = Evidence(np.vstack([of_items, context]), *labels_and_folds(model, linked))
    unseen = {}
    for fold in () if model.borrowed_from else set(evidence.passes) & set(range(FOLDS)):
        nodes = np.flatnonzero(graph.neighbours_of(evidence.folds == fold) & (evidence.folds == NO_FOLD))
        unseen[fold] = nodes, linked.classify(model, nodes, progress, fold)
    return replace(evidence, unseen=unseen)
