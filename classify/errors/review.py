"""A model's held-out answers as arrays, before and after relaxation: what every page under Errors reads."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from annotate.corpus.search import search_words
from annotate.labels import CODES, NEUTRAL
from annotate.models import Project
from classify.in_use import model_in_use
from classify.jiang.rules import NEGATIONS
from classify.models import PROBABILITIES, Model, Prediction, Run
from classify.training.held_out import LabelledArrays, arrays_of

# Search splits "don't" into "don" and "t".
NEGATION_WORDS = NEGATIONS | {"t", "cannot", "cant", "dont", "didnt", "doesnt", "isnt", "wont"}
STEPS = {
    "subjectivity": "It mistook neutral for an opinion, or an opinion for neutral.",
    "polarity": "It saw an opinion, but took it the wrong way.",
    "graph": "The text alone was read rightly, and its neighbours changed the label.",
}


@dataclass(frozen=True)
class Subject:
    """What is reviewed: a model on text alone, or one of its relaxed runs."""

    model: Model
    run: Run | None = None

    @property
    def key(self) -> str:
        return f"run-{self.run.pk}" if self.run else f"model-{self.model.pk}"

    @property
    def scores(self) -> dict:
        return dict((self.run or self.model).scores)

    def __str__(self) -> str:
        name = f"{self.model} ({self.model.kind})"
        return f"{name}, run {self.run.number} with the graph" if self.run else f"{name}, text only"


def subjects(project: Project) -> list[Subject]:
    """The model in use and then the newest first, and a model's relaxed runs before the model itself."""
    relaxed, in_use = list(project.runs.visible().exclude(base=None)), model_in_use(project)
    return [
        Subject(model, run)
        for model in sorted(project.models.visible(), key=lambda model: model != in_use)
        for run in (*(run for run in relaxed if run.model_id == model.pk), None)
    ]


@dataclass(frozen=True)
class Traits:
    target_ids: np.ndarray
    word_counts: np.ndarray
    has_negation: np.ndarray
    has_mention: np.ndarray
    has_other_target: np.ndarray


@dataclass(frozen=True)
class Review:
    """One row for each labelled item, in the order of `frozen`."""

    subject: Subject
    frozen: LabelledArrays
    probabilities: np.ndarray

    @cached_property
    def said(self) -> np.ndarray:
        return self.probabilities.argmax(axis=1)

    @cached_property
    def text_said(self) -> np.ndarray:
        return self.frozen.probabilities.argmax(axis=1)

    @cached_property
    def is_error(self) -> np.ndarray:
        return self.frozen.scored & (self.said != self.frozen.scoring)

    @cached_property
    def failed_steps(self) -> np.ndarray:
        """A key of STEPS for each error, and "" for the rest."""
        truth, neutral = self.frozen.scoring, CODES[NEUTRAL]
        conditions = [~self.is_error, self.text_said == truth, (self.text_said == neutral) != (truth == neutral)]
        return np.select(conditions, ["", "graph", "subjectivity"], "polarity")

    @cached_property
    def traits(self) -> Traits:
        held_out = self.subject.model.held_out
        siblings = held_out.values_list("item__tweet__items__target_id", "item_id", "item__target_id")
        with_others = [item_id for other, item_id, own in siblings if other != own]
        found = {}
        for item_id, target_id, text, spans in held_out.values_list(
            "item_id", "item__target_id", "item__tweet__text", "item__spans"
        ).iterator():
            words = search_words(text)
            found[item_id] = (target_id, len(words), not NEGATION_WORDS.isdisjoint(words), bool(spans))
        table = np.array([found.get(pk, (0, 0, 0, 0)) for pk in self.frozen.item_ids.tolist()], np.int64).reshape(-1, 4)
        return Traits(table[:, 0], table[:, 1], table[:, 2] > 0, table[:, 3] > 0, self.among(with_others))

    def among(self, item_ids: Iterable[int]) -> np.ndarray:
        return np.isin(self.frozen.item_ids, list(item_ids))

    def most_confident_first(self, chosen: np.ndarray) -> np.ndarray:
        rows = np.flatnonzero(chosen)
        return rows[np.argsort(-self.probabilities[rows].max(axis=1), kind="stable")]


def review_of(project: Project, subject: Subject) -> Review:
    return _review(subject, subject.model.created_at, project.item_count, subject.model.held_out.count())


@lru_cache(maxsize=4)
def _review(subject: Subject, *versions: object) -> Review:
    """What it reads is frozen, unless items come or go."""
    frozen = arrays_of(subject.model)
    probabilities = frozen.probabilities.copy()
    if subject.run:
        labelled = Prediction.objects.filter(run=subject.run, item_id__in=subject.model.held_out.values("item_id"))
        table = np.array(list(labelled.values_list("item_id", *PROBABILITIES))).reshape(-1, 1 + len(PROBABILITIES))
        _, rows, found = np.intersect1d(frozen.item_ids, table[:, 0].astype(np.int64), return_indices=True)
        probabilities[rows] = table[found, 1:]
    return Review(subject, frozen, probabilities)
