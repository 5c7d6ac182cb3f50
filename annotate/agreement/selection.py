"""Which answers the figures are about. The pages keep it in the query string, and the command takes it as options."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django import forms
from django.db.models import QuerySet

from annotate.labels import ANSWERS, SENTIMENTS
from annotate.models import Annotator, Batch, Guideline, Item, Project, Target
from annotate.query_strings import read_query


@dataclass(frozen=True)
class Selection:
    target: Target | None = None
    batch: Batch | None = None
    guideline: Guideline | None = None
    annotators: tuple[Annotator, ...] = ()
    sentiments: bool = False

    @classmethod
    def from_query(cls, project: Project, query: Mapping[str, Any]) -> Selection:
        chosen = read_query(
            query,
            target=forms.ModelChoiceField(project.targets.all()),
            batch=forms.ModelChoiceField(project.batches.all()),
            guideline=forms.ModelChoiceField(project.guidelines.all(), to_field_name="version"),
            annotator=forms.TypedMultipleChoiceField(
                coerce=int, choices=lambda: project.annotators.values_list("pk", "name")
            ),
            sentiments=forms.BooleanField(),
        )
        annotators = project.annotators.filter(pk__in=chosen.pop("annotator")).order_by("name")
        return cls(annotators=tuple(annotators), **chosen)

    @property
    def query(self) -> dict[str, Any]:
        values = {
            "target": self.target and self.target.pk,
            "batch": self.batch and self.batch.pk,
            "guideline": self.guideline and self.guideline.version,
            "annotator": [annotator.pk for annotator in self.annotators],
            "sentiments": int(self.sentiments),
        }
        return {name: value for name, value in values.items() if value}

    @property
    def labels(self) -> tuple[str, ...]:
        return SENTIMENTS if self.sentiments else ANSWERS

    @property
    def scope(self) -> str:
        """What is selected, in words. Empty for the whole project."""
        parts = [
            self.target and f"the target {self.target.name}",
            self.batch and f"the batch “{self.batch.name}”",
            self.guideline and f"version {self.guideline.version} of the guidelines",
            self.annotators and f"answers by {', '.join(annotator.name for annotator in self.annotators)}",
        ]
        return "; ".join(part for part in parts if part)

    def items(self, project: Project) -> QuerySet[Item]:
        """Guidelines and annotators narrow the answers, and not the items."""
        wanted = {"target": self.target, "entries__batch": self.batch}
        return project.items.filter(**{field: value for field, value in wanted.items() if value})
