"""Which changed tweets the Graph page lists, and how many there are of each kind."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.db.models import QuerySet

from annotate.labels import NAMES, SENTIMENTS
from annotate.query_strings import cleaned
from graph.models import KINDS, Change, Summary
from graph.relaxation.relations import Family

DIRECTIONS = {f"{old}-{new}": f"{NAMES[old]} → {NAMES[new]}" for old in SENTIMENTS for new in SENTIMENTS if old != new}


class ChangeFilter(forms.Form):
    target = forms.IntegerField(required=False)
    relation = forms.ChoiceField(required=False, choices=[(family.key, family.heading) for family in Family])
    direction = forms.ChoiceField(required=False, choices=DIRECTIONS)
    outcome = forms.ChoiceField(required=False, choices=Change.Outcome.choices)

    def __init__(self, summary: Summary, query: Mapping[str, Any]) -> None:
        super().__init__(query)
        self.summary, data = summary, cleaned(self)
        old, _, new = data["direction"].partition("-")
        wanted = zip(KINDS, (data["target"], data["relation"], old, new, data["outcome"]), strict=True)
        self.wanted = {kind: value for kind, value in wanted if value not in ("", None)}

    @property
    def families(self) -> list[Family]:
        return [family for family in Family if self.wanted.get("family", family.key) == family.key]

    def menus(self) -> list[tuple[str, str, Any, str]]:
        blanks = {"relation": "Any relation", "direction": "Any direction", "outcome": "Any outcome"}
        fields: dict[str, Any] = self.fields
        return [(name, blank, fields[name].choices, self.cleaned_data[name]) for name, blank in blanks.items()]

    def changes(self) -> QuerySet[Change]:
        changes = Change.objects.filter(run=self.summary.pk)
        return changes.filter(**self.wanted) if self.count(**self.wanted) else changes.none()

    def count(self, **wanted: Any) -> int:
        """From the stored totals."""
        places = [(KINDS.index(kind), value) for kind, value in wanted.items()]
        return sum(row[-1] for row in self.summary.totals if all(row[place] == value for place, value in places))
