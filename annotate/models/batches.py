"""What is to be labelled, and by whom."""

from django.db import models
from django.db.models import Q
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
    original_size = models.PositiveIntegerField(null=True, help_text="Its items, with those that were deleted since")
    source = models.ForeignKey(Import, models.CASCADE, null=True, related_name="batches")
    is_test = models.BooleanField(default=False, help_text="Kept out of training")
    is_open = models.BooleanField(default=True, help_text="Annotators are given its items")
    asks_words = models.BooleanField(default=False)
    shows_suggestions = models.BooleanField(default=False)
    answers = models.PositiveSmallIntegerField(default=1, help_text="Wanted for each item")
    overlap_percent = models.PositiveSmallIntegerField(default=0, help_text="Of the items, which go to more people")
    overlap_answers = models.PositiveSmallIntegerField(default=3, help_text="Wanted for each of those")
    check_percent = models.PositiveSmallIntegerField(default=5, help_text="Of the tweets, which a hidden check follows")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    @property
    def is_random(self) -> bool:
        return self.frame is not None


class BatchItem(models.Model):
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="entries", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="entries")
    position = models.PositiveIntegerField(help_text="Items of one tweet share it, and are labelled in a row")
    chance = models.FloatField(null=True, help_text="Of being drawn, in a random sample")
    stratum = models.TextField(db_default="", default="")
    copies = models.PositiveIntegerField(
        db_default=1,
        default=1,
        help_text="How many items of the frame this one stands for: its duplicates and retweets",
    )
    answers_wanted = models.PositiveSmallIntegerField(db_default=1, default=1)
    missing = models.IntegerField(
        db_default=0, default=0, help_text="Answers wanted less answers given. annotate/labelling/missing.py keeps it"
    )
    check_follows = models.BooleanField(db_default=False, default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["batch", "item"], name="one_entry_per_item")]
        indexes = [models.Index(fields=["batch", "position", "item"], condition=Q(missing__gt=0), name="entry_waiting")]


class Lease(models.Model):
    """An item dealt to an annotator. Once expired it holds nobody else off, but still lets a late answer be saved."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="leases", db_index=False)
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="leases")
    batch = models.ForeignKey(Batch, models.SET_NULL, null=True, related_name="leases")
    purpose = models.CharField(max_length=8, help_text="A Judgment.Purpose")
    suggestion = models.CharField(max_length=16, default="", help_text="The model's label, if shown")
    tab = models.UUIDField(null=True, help_text="The browser tab that renewed it last")
    expires_at = models.DateTimeField()
    is_skipped = models.BooleanField(default=False)
    note = models.TextField(default="", help_text="Why it was skipped")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "annotator"], name="one_lease_per_annotator")]


class GoldItem(models.Model):
    """An item with a known answer, for the practice round or as a hidden check."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="gold_items")
    item = models.OneToOneField(Item, models.CASCADE, related_name="gold")
    label = models.CharField(max_length=16, choices=NAMES)
    explanation = models.TextField(default="")
    is_practice = models.BooleanField(default=False)
