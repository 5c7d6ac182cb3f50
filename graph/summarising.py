"""The rows behind the Graph page's overview and its list of changed tweets."""

from typing import Any

import numpy as np
from django.db import transaction

from annotate.bulk import chunks, insert_rows
from annotate.labels import SENTIMENTS
from annotate.models import Item, Project
from classify.errors.review import Subject, review_of
from classify.evaluation.comparison import compare
from classify.models import Run
from classify.training.held_out import LabelledArrays, arrays_of
from graph.gathering import ProjectGraph
from graph.models import Change, Summary
from graph.relaxation.estimator import Relaxation
from graph.relaxation.evidence import UNLABELLED, Evidence
from graph.relaxation.explanation import lone_pushes
from graph.relaxation.links import look_up
from graph.relaxation.relations import Family, Relation
from graph.relaxation.rounds import Pass
from graph.relaxation.tweets import NOBODY
from jobs.progress import Progress

COLUMNS = ("item_id", "target_id", "family", "old", "new", "outcome", "run_id")


class Tally:
    def __init__(self, linked: ProjectGraph, evidence: Evidence, relaxation: Relaxation) -> None:
        self.linked, self.evidence, self.relaxation = linked, evidence, relaxation
        self.causes: dict[int, int] = {}
        self.rounds, self.converged = 0, True

    def add(self, done: Pass) -> None:
        self.causes.update(zip(done.changed.tolist(), done.causes.tolist(), strict=True))
        self.rounds, self.converged = max(self.rounds, done.n_iter), self.converged and done.converged

    def save(self, run: Run, relaxed: np.ndarray, progress: Progress) -> None:
        graph, changes = self.linked.graph, self._changes(run, relaxed)
        run.changes.all().delete()
        for chunk in chunks(changes):
            with transaction.atomic():
                progress.save_checkpoint()
                kept = set(Item.objects.filter(pk__in=[row[0] for row in chunk]).values_list("pk", flat=True))
                insert_rows(Change, COLUMNS, [(*row, run.pk) for row in chunk if row[0] in kept])
        Summary.objects.create(
            run=run,
            method=self.relaxation.method,
            rounds=self.rounds,
            converged=self.converged,
            item_count=graph.n_items,
            linked_count=graph.linked(Relation).sum(),
            context_count=len(graph) - graph.n_items,
            families={family.key: self._coverage(family) for family in Family},
            bearings=self._bearings(),
            totals=run.changes.totals(),
            gain=self._gain(run, relaxed),
        )

    def _changes(self, run: Run, relaxed: np.ndarray) -> list[tuple[Any, ...]]:
        linked, text = self.linked, self.evidence.text
        nodes = np.fromiter(self.causes, int)
        rise = relaxed[nodes].max(axis=1) - text[nodes, relaxed[nodes].argmax(axis=1)]
        nodes = nodes[np.lexsort((nodes, -rise))]
        old, new = text[nodes].argmax(axis=1), relaxed[nodes].argmax(axis=1)
        # The labels that the run's scores use, and for items labelled since the model was trained, today's.
        frozen = linked.by_node(
            run.model.held_out.exclude(scoring_label="").values_list("item_id", "scoring_label"), UNLABELLED
        )
        truth = np.where(frozen == UNLABELLED, linked.labels(run.project, "blind_label"), frozen)[nodes]
        outcomes = np.select(
            [truth == UNLABELLED, truth == new, truth == old],
            [Change.Outcome.UNLABELLED.value, Change.Outcome.FIXED.value, Change.Outcome.BROKE.value],
            Change.Outcome.STILL_WRONG.value,
        )
        columns = [
            linked.item_ids[nodes],
            linked.target_ids[linked.graph.target[nodes]],
            np.take([family.key for family in Family], [self.causes[node] for node in nodes.tolist()]),
            np.take(SENTIMENTS, old),
            np.take(SENTIMENTS, new),
            outcomes,
        ]
        return list(zip(*(column.tolist() for column in columns), strict=True))

    def _coverage(self, family: Family) -> dict[str, Any]:
        """Each pass chooses its own strength. The one shown is their mean over the linked items."""
        linked = self.linked.graph.linked(family.relations)
        folds, counts = np.unique(self.evidence.folds[: len(linked)][linked], return_counts=True)
        strengths = [self.relaxation.choices_[fold].strengths.get(family, 0) for fold in folds.tolist()]
        return {"items": int(linked.sum()), "strength": float(counts @ strengths / max(int(counts.sum()), 1))}

    def _bearings(self) -> dict[str, list[list[float]]]:
        prior = self.evidence.priors(self.linked.graph)[self.linked.graph.target].mean(axis=0)
        return {
            relation.key: lone_pushes(bearing, prior).tolist()
            for relation, bearing in self.relaxation.transferable_.items()
        }

    def _gain(self, run: Run, relaxed: np.ndarray) -> dict[str, Any]:
        held_out = arrays_of(run.model)
        nodes = look_up(self.linked.item_ids, held_out.item_ids)
        scored = held_out.scored & (nodes != NOBODY)
        before, after = (probabilities[nodes[scored]].argmax(axis=1) for probabilities in (self.evidence.text, relaxed))
        return _compared(held_out, scored, before, after)


def recount(project: Project) -> None:
    """Bring each summary in line with the items that are left."""
    for summary in Summary.objects.filter(run__project=project):
        summary.totals = summary.run.changes.totals()
        if relaxed := summary.run.derived.visible().first():
            review = review_of(project, Subject(relaxed.model, relaxed))
            scored = review.frozen.scored
            summary.gain = _compared(review.frozen, scored, review.text_said[scored], review.said[scored])
        summary.save(update_fields=["totals", "gain"])


def _compared(held_out: LabelledArrays, rows: np.ndarray, before: np.ndarray, after: np.ndarray) -> dict[str, Any]:
    if not rows.any():
        return {}
    return dict(compare(held_out.scoring[rows], before, after, held_out.groups[rows], held_out.weights[rows]))
