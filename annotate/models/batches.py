"""What is to be labelled, and by whom."""

from django.db import models
from django.utils import timezone

from annotate.labels import NAMES
from annotate.models.corpus import Item
from annotate.models.imports import Import
from annotate.models.projects import Annotator, Project


class Batch(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="batches")
    name = models.CharField(max_length=200)
    frame = models.JSONField(null=True, help_text="For a random sample, an annotate.sampling.Frame")
    seed = models.BigIntegerField(null=True)
    source = models.ForeignKey(Import, models.CASCADE, null=True, related_name="batches")
    is_test = models.BooleanField(default=False, help_text="Kept out of training")
    is_open = models.BooleanField(default=True, help_text="Annotators are given its items")
    asks_words = models.BooleanField(default=False)
    shows_suggestions = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    @property
    def is_random(self) -> bool:
        return self.frame is not None


class BatchItem(models.Model):
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="entries", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="entries")
    position = models.PositiveIntegerField()
    chance = models.FloatField(null=True, help_text="Of being drawn, in a random sample")
    stratum = models.TextField(db_default="", default="")
    copies = models.PositiveIntegerField(
        db_default=1,
        default=1,
        help_text="How many items of the frame this one stands for: its duplicates and retweets",
    )
    answers_wanted = models.PositiveSmallIntegerField(db_default=1, default=1)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["batch", "item"], name="one_entry_per_item")]


class Lease(models.Model):
    """An item held for an annotator, which returns to the queue when it expires."""

    entry = models.ForeignKey(BatchItem, models.CASCADE, related_name="leases", db_index=False)
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="leases")
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["entry", "annotator"], name="one_lease_per_annotator")]


class GoldItem(models.Model):
    """An item with a known answer, for the practice round or as a hidden check."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="gold_items")
    item = models.OneToOneField(Item, models.CASCADE, related_name="gold")
    label = models.CharField(max_length=16, choices=NAMES)
    explanation = models.TextField(default="")
    is_practice = models.BooleanField(default=False)
