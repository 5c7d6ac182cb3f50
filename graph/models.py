"""What the Graph page lists. Pushes are not rows: they are worked out from the arrays in the run's folder."""

from typing import Any

from django.db import models

from annotate.models import Item, Project, Target
from classify.models import Run
from graph.relaxation.relations import Family

KINDS = ("target", "family", "old", "new", "outcome")


class Summary(models.Model):
    """How the relaxation of a text run went. It is written last, so it also marks the arrays and changes as whole."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="graph")
    method = models.CharField(max_length=10, help_text="One of graph.relaxation.relations.METHODS")
    rounds = models.PositiveSmallIntegerField(help_text="Of the longest pass")
    converged = models.BooleanField()
    item_count = models.BigIntegerField(help_text="When the links were made")
    linked_count = models.BigIntegerField(help_text="Items with at least one neighbour")
    context_count = models.BigIntegerField(help_text="Neighbours classified for a target that they do not name")
    families = models.JSONField(help_text="Coverage and strength of each kind of link")
    bearings = models.JSONField(help_text="For each relation in use, what a neighbour with each label pushes for")
    totals = models.JSONField(help_text="The values of KINDS, then how many changes have them")
    gain = models.JSONField(help_text="classify.evaluation.comparison.compare on the model's scored items, or empty")


def newest_summary(project: Project) -> Summary | None:
    """The relaxation of the newest run, if it had one."""
    run = project.runs.visible().select_related("base__graph", "base__model").first()
    return getattr(run.base, "graph", None) if run else None


class ChangeQuerySet(models.QuerySet["Change"]):
    def totals(self) -> list[list[Any]]:
        return [list(row) for row in self.values_list(*KINDS).annotate(count=models.Count("*")).order_by()]


class Change(models.Model):
    """An item whose label relaxation changed. The largest changes come first, by id."""

    class Outcome(models.TextChoices):
        FIXED = "fixed", "Fixed"
        BROKE = "broke", "Broke"
        STILL_WRONG = "still_wrong", "Still wrong"
        UNLABELLED = "unlabelled", "No human label"

    run = models.ForeignKey(Run, models.CASCADE, related_name="changes", help_text="The text run")
    item = models.ForeignKey(Item, models.CASCADE, related_name="+", db_index=False)
    target = models.ForeignKey(Target, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)
    family = models.CharField(max_length=8, help_text="The kind of link that pushed hardest")
    old = models.CharField(max_length=8)
    new = models.CharField(max_length=8)
    outcome = models.CharField(max_length=12, choices=Outcome)

    objects = ChangeQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "run"], name="one_change_per_item")]

    @property
    def relation(self) -> str:
        return Family[self.family.upper()].heading
