"""A study and its people."""

from django.contrib.auth.models import User
from django.db import models
from django.db.models import TextChoices
from django.utils import timezone


class Role(models.IntegerChoices):
    """Each role can do all that the lower ones can."""

    ANNOTATOR = 1
    ADJUDICATOR = 2
    OWNER = 3


class Project(models.Model):
    class Rule(TextChoices):
        MAJORITY = "majority", "The one most frequent answer"
        UNANIMOUS = "unanimous", "Only unanimous answers"

    name = models.CharField(max_length=100, unique=True)
    slug = models.SlugField(max_length=120, unique=True)
    is_demo = models.BooleanField(default=False)
    final_label_rule = models.CharField(max_length=10, choices=Rule, default=Rule.MAJORITY)
    created_at = models.DateTimeField(default=timezone.now)

    # Stored by annotate.corpus.totals, so that no page counts a million rows.
    tweet_count = models.BigIntegerField(default=0)
    item_count = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return self.name


class Numbering(models.Model):
    """The last number that a project gave to a model, say. It outlives the model, so no number names two."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="numberings", db_index=False)
    series = models.CharField(max_length=20)
    last = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "series"], name="one_numbering_per_series")]

    @classmethod
    def take_next(cls, project_id: int, series: str) -> int:
        """Call in the transaction that uses the number."""
        numbering, _ = cls.objects.select_for_update().get_or_create(project_id=project_id, series=series)
        numbering.last += 1
        numbering.save(update_fields=["last"])
        return numbering.last


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership_per_user")]

    @property
    def is_owner(self) -> bool:
        return self.role == Role.OWNER

    @property
    def can_review(self) -> bool:
        """Whether this member may see other people's answers, and a model's."""
        return self.role >= Role.ADJUDICATOR


class Invitation(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    role = models.PositiveSmallIntegerField(choices=Role)
    token = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()


class Annotator(models.Model):
    """A name that answers are given under. It outlives a membership, so that removing a member loses no label."""

    # Holds the labels that came with no name. Counts for final labels and never for agreement.
    IMPORTED = "imported"

    project = models.ForeignKey(Project, models.CASCADE, related_name="annotators")
    name = models.CharField(max_length=200)
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="annotators")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="one_annotator_per_name"),
            models.UniqueConstraint(fields=["project", "user"], name="one_annotator_per_user"),
        ]

    def __str__(self) -> str:
        return self.name


class Guideline(models.Model):
    """One version of a project's guidelines. A change is a new row."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="guidelines")
    version = models.PositiveIntegerField()
    text = models.TextField(help_text="Markdown")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "version"], name="one_guideline_per_version")]
