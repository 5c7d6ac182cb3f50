"""Trained models, their runs and their predictions."""

from typing import Self

from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from annotate.models import Item, Project, Target
from annotate.storage import project_path
from classify.errors.models import Cause, CauseTag, LearningCurve  # noqa: F401
from classify.evidence.models import ExtendedTerm  # noqa: F401 - Django looks for the models of an app here
from classify.words.models import FoundWords, WordErrors, WordModel, WordTotal  # noqa: F401

PROBABILITIES = ("p_positive", "p_neutral", "p_negative")
# The entry of a card that names the file which its model was uploaded as.
UPLOADED = "uploaded"
CHECKPOINT = "checkpoint"  # The kind that learned elsewhere.


class ModelQuerySet(models.QuerySet["Model"]):
    def visible(self) -> Self:
        """Newest first, but last those that another project lent for a run."""
        is_kept = Q(borrowed_from="") | Q(card__has_key=UPLOADED)
        return self.filter(is_visible=True).order_by(models.Case(models.When(is_kept, then=0), default=1), "-pk")


class Model(models.Model):
    """A trained text model. Its fitted estimators are files under `folder`."""

    class Basis(models.TextChoices):
        TEST = "test", "the test set"
        RANDOM = "random", "random samples, out of fold"
        ALL = "all", "all labels, out of fold"

    project = models.ForeignKey(Project, models.CASCADE, related_name="models")
    number = models.PositiveIntegerField(default=0, help_text="Counts from 1 in each project")
    kind = models.CharField(max_length=20, default="paper", help_text="A key of classify.training.kinds.KINDS")
    seed = models.BigIntegerField(default=0)
    card = models.JSONField(default=dict, help_text="Its data, settings and versions")
    borrowed_from = models.TextField(default="", help_text="The name of the project that trained it, if another did")
    basis = models.CharField(max_length=8, choices=Basis, default="", help_text="Empty where nothing can be scored")
    scores = models.JSONField(default=dict, help_text="A classify.evaluation.scores.Scores, or empty")
    job_id = models.BigIntegerField(null=True, help_text="The job that made it")
    is_visible = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    objects = ModelQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Model {self.number}"

    @property
    def encoder(self) -> str:
        """Or its checkpoint. Empty where it has neither."""
        settings = self.card.get("settings", {})
        return str(settings.get("encoder") or settings.get("checkpoint", ""))

    @property
    def folder(self) -> str:
        return project_path(self.project_id, "models", self.pk)


class Probabilities(models.Model):
    p_positive = models.FloatField()
    p_neutral = models.FloatField()
    p_negative = models.FloatField()
    confidence = models.FloatField(help_text="The largest of the three")

    class Meta:
        abstract = True

    @property
    def probabilities(self) -> tuple[float, float, float]:
        return self.p_positive, self.p_neutral, self.p_negative


class HeldOutQuerySet(models.QuerySet["HeldOut"]):
    def scored(self) -> Self:
        return self.filter(weight__gt=0)

    def trained_on(self) -> Self:
        return self.filter(fold__gte=0, model__borrowed_from="").exclude(
            Q(training_label="") | Q(model__kind=CHECKPOINT)
        )


class HeldOut(Probabilities):
    """A labelled item, frozen as its model saw it, and the answer of an estimator that never saw the item's group."""

    # The fold of a test item, and of all in its group.
    TEST = -1

    model = models.ForeignKey(Model, models.CASCADE, related_name="held_out", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="held_out")
    group_key = models.BigIntegerField()
    fold = models.SmallIntegerField()
    training_label = models.CharField(max_length=8, help_text="The final label, if it was a sentiment")
    scoring_label = models.CharField(max_length=8, help_text="The blind label, if it was a sentiment")
    weight = models.FloatField(help_text="In the scores: 1 over the chance of being drawn, or 0 outside their basis")
    text_label = models.CharField(max_length=8, help_text="What the text model says")

    objects = HeldOutQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["model", "item"], name="one_held_out_per_item")]


class RunQuerySet(models.QuerySet["Run"]):
    def visible(self) -> Self:
        """Newest first, so a relaxed run comes before the text run that it derives from."""
        return self.filter(is_visible=True).order_by("-pk")


class Run(models.Model):
    """One pass of a model over its project. A derived run, such as a relaxed one, revises its `base`."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    model = models.ForeignKey(Model, models.CASCADE, related_name="runs")
    base = models.ForeignKey("self", models.CASCADE, null=True, related_name="derived")
    number = models.PositiveIntegerField(default=0, help_text="Counts from 1 in each project. Shared with its base")
    last_item_id = models.BigIntegerField(default=0, help_text="Items added after this one have no prediction")
    item_count = models.BigIntegerField(default=0)
    changed_count = models.BigIntegerField(default=0, help_text="Predictions whose label is not their text label")
    scores = models.JSONField(default=dict, help_text="As its model's, on the same items")
    job_id = models.BigIntegerField(null=True, help_text="The job that made it")
    is_visible = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    objects = RunQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Run {self.number}, {'relaxed' if self.base_id else 'text only'}"

    @property
    def folder(self) -> str:
        """For files that derive from this run. They are deleted with it."""
        return project_path(self.project_id, "runs", self.pk)


class Prediction(Probabilities):
    run = models.ForeignKey(Run, models.CASCADE, related_name="predictions", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="predictions")
    # The item's, repeated so that one index serves a target's list.
    target = models.ForeignKey(Target, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)
    text_label = models.CharField(max_length=8, help_text="Before relaxation")
    label = models.CharField(max_length=8)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "item"], name="one_prediction_per_item")]
        indexes = [
            models.Index(fields=["run", "target", "label", "confidence"], name="prediction_of_target"),
            models.Index(fields=["run", "item"], condition=~Q(label=F("text_label")), name="prediction_changed"),
        ]


class RunTotal(models.Model):
    """How many of a target's items a run gave each label."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="totals", db_index=False)
    target = models.ForeignKey(Target, models.CASCADE, related_name="run_totals")
    positive = models.BigIntegerField()
    neutral = models.BigIntegerField()
    negative = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "target"], name="one_total_per_target")]
