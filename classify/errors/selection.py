"""Which of a review's items a list shows, and in what order. Every choice is in the address."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from django import forms
from django.http import Http404, QueryDict

from annotate.labels import CODES, SENTIMENTS
from annotate.models import Project
from annotate.query_strings import cleaned, one_of
from classify.errors import slices
from classify.errors.doubt import most_doubted_first
from classify.errors.review import STEPS, Review, Subject, review_of, subjects
from classify.evaluation.comparison import Comparison, compare


class Choices(forms.Form):
    of = forms.CharField(required=False, help_text="A subject's key")
    against = forms.CharField(required=False, help_text="Another, to compare it with")
    show = one_of("doubted", "fixed", "broke")
    truth = one_of(*SENTIMENTS)
    said = one_of(*SENTIMENTS)
    step = one_of(*STEPS)
    slice = forms.RegexField(rf"^({'|'.join(slices.NAMES)}|{slices.TARGET}[0-9]{{1,18}})$", required=False)
    cause = forms.CharField(required=False)
    after = forms.IntegerField(required=False, min_value=0, help_text="How many rows to pass over")


@dataclass(frozen=True)
class Selection:
    project: Project
    subjects: list[Subject]
    chosen: dict[str, Any]

    @classmethod
    def read(cls, project: Project, query: QueryDict, **defaults: str) -> Selection:
        chosen = {name: value for name, value in cleaned(Choices(query)).items() if value}
        return cls(project, subjects(project), defaults | chosen)

    def _subject(self, choice: str, default: int) -> Subject:
        wanted = self.chosen.get(choice)
        found = [each for each in self.subjects if each.key == wanted] if wanted else self.subjects[default:]
        if not found:
            raise Http404
        return found[0]

    @cached_property
    def review(self) -> Review:
        return review_of(self.project, self._subject("of", 0))

    @cached_property
    def rival(self) -> Review:
        """By default the next subject, or failing that the first."""
        following = self.subjects.index(self.review.subject) + 1
        return review_of(self.project, self._subject("against", following % len(self.subjects)))

    @cached_property
    def rival_said(self) -> np.ndarray:
        """For each row of the review, or -1 where either of the two does not score the item."""
        said, mine, theirs = np.full(len(self.review.said), -1), self.review.frozen, self.rival.frozen
        _, rows, others = np.intersect1d(mine.item_ids, theirs.item_ids, return_indices=True)
        both = mine.scored[rows] & theirs.scored[others]
        said[rows[both]] = self.rival.said[others[both]]
        return said

    def comparison(self) -> Comparison | None:
        frozen, rows = self.review.frozen, self.rival_said >= 0
        if not rows.any():
            return None
        said = self.review.said[rows]
        return compare(frozen.scoring[rows], self.rival_said[rows], said, frozen.groups[rows], frozen.weights[rows])

    @cached_property
    def rows(self) -> np.ndarray:
        review, chosen, truth = self.review, self.chosen, self.review.frozen.scoring
        if chosen.get("show") == "doubted":
            return most_doubted_first(review.frozen.training, review.probabilities)
        if "show" in chosen:
            is_fixed = chosen["show"] == "fixed"
            keep = (self.rival_said >= 0) & ((self.rival_said == truth) != is_fixed) & (review.is_error != is_fixed)
        elif "truth" in chosen and "said" in chosen:  # A cell of the matrix, which may be on its diagonal.
            keep = review.frozen.scored
        else:
            keep = review.is_error
        for choice, codes in (("truth", truth), ("said", review.said)):
            if choice in chosen:
                keep = keep & (codes == CODES[chosen[choice]])
        if "step" in chosen:
            keep = keep & (review.failed_steps == chosen["step"])
        if "slice" in chosen:
            keep = keep & slices.members(self.project, review, chosen["slice"])
        if "cause" in chosen:
            tagged = self.project.cause_tags.filter(cause=chosen["cause"])
            keep = keep & review.among(tagged.values_list("item_id", flat=True))
        return review.most_confident_first(keep)
