"""What people said. A model's output is never stored here."""

from django.db import models
from django.db.models import Q
from django.db.models.functions import Now

from annotate.labels import ANSWERS, NAMES
from annotate.models.batches import Batch
from annotate.models.corpus import Item, Tweet
from annotate.models.imports import Import
from annotate.models.projects import Annotator, Guideline, Project


class JudgmentQuerySet(models.QuerySet["Judgment"]):
    def current(self) -> JudgmentQuerySet:
        return self.filter(is_current=True)

    def for_agreement(self) -> JudgmentQuerySet:
        """Each named person's latest answer that was given independently."""
        independent = self.filter(is_blind=True, purpose=Judgment.Purpose.LABEL)
        return independent.exclude(annotator__name=Annotator.IMPORTED)


class Judgment(models.Model):
    """One annotator's answer on one item. A change is a new row, and only the flags below are ever updated."""

    class Purpose(models.TextChoices):
        LABEL = "label"
        PRACTICE = "practice"
        GOLD = "gold"

    project = models.ForeignKey(Project, models.CASCADE, related_name="judgments")
    item = models.ForeignKey(Item, models.CASCADE, related_name="judgments")
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="judgments")
    label = models.CharField(max_length=16, choices=NAMES)
    note = models.TextField(db_default="", default="")
    purpose = models.CharField(max_length=8, choices=Purpose, db_default=Purpose.LABEL, default=Purpose.LABEL)
    suggestion = models.CharField(max_length=16, db_default="", default="", help_text="The model's label, if shown")
    batch = models.ForeignKey(Batch, models.SET_NULL, null=True, related_name="judgments")
    guideline = models.ForeignKey(Guideline, models.SET_NULL, null=True, related_name="judgments")
    source = models.ForeignKey(Import, models.SET_NULL, null=True, related_name="judgments")
    seconds = models.FloatField(null=True, help_text="How long the item was on screen")
    request_key = models.UUIDField(null=True, help_text="Chosen by the browser, so that a retry adds nothing")
    created_at = models.DateTimeField(db_default=Now())

    is_current = models.BooleanField(db_default=True, default=True)
    is_blind = models.BooleanField(
        db_default=True, default=True, help_text="The annotator's latest answer from before any model's was shown"
    )
    is_withdrawn = models.BooleanField(db_default=False, default=False, help_text="It, or a later one, was taken back")

    objects = JudgmentQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item", "annotator"], condition=Q(is_current=True), name="one_current"),
            models.UniqueConstraint(
                fields=["request_key"], condition=Q(request_key__isnull=False), name="one_judgment_per_request"
            ),
            models.CheckConstraint(condition=Q(label__in=ANSWERS), name="judgment_is_an_answer"),
        ]


class Marks(models.Model):
    """The subjective words that one annotator marked in one tweet. No row means that they were not asked."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="marks")
    tweet = models.ForeignKey(Tweet, models.CASCADE, related_name="marks", db_index=False)
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="marks")
    words = models.JSONField(help_text="[start, end) of each word, in code points")
    source = models.ForeignKey(Import, models.SET_NULL, null=True, related_name="marks")
    history = models.JSONField(db_default=[], default=list, help_text="[source id, words] that imports replaced")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tweet", "annotator"], name="one_set_of_marks")]


class Decision(models.Model):
    """An adjudicator's ruling. An item's latest one is its final label, and the answers stay as they were."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="decisions")
    item = models.ForeignKey(Item, models.CASCADE, related_name="decisions")
    adjudicator = models.ForeignKey(Annotator, models.CASCADE, related_name="decisions")
    label = models.CharField(max_length=16, choices=NAMES)
    note = models.TextField(default="")
    is_blind = models.BooleanField(default=True, help_text="Made before any model's answer was shown")
    is_example = models.BooleanField(db_default=False, default=False, help_text="The guidelines have quoted it")
    is_outdated = models.BooleanField(default=False, help_text="An answer arrived afterwards")
    lost_an_answer = models.BooleanField(default=False, help_text="One was withdrawn afterwards")
    created_at = models.DateTimeField(db_default=Now())

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(label__in=ANSWERS), name="decision_is_an_answer")]
