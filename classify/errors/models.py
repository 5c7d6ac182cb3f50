from django.db import models

from annotate.models import Item, Project


class Cause(models.Model):
    """A reason for errors that a project added to the usual ones."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="causes", db_index=False)
    name = models.CharField(max_length=60)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_cause_per_name")]


class CauseTag(models.Model):
    """On the item and not on a prediction, so that it carries over to later runs."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="cause_tags")
    item = models.ForeignKey(Item, models.CASCADE, related_name="cause_tags", db_index=False)
    cause = models.CharField(max_length=60)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "cause"], name="one_tag_per_cause")]


class LearningCurve(models.Model):
    model = models.OneToOneField("classify.Model", models.CASCADE, related_name="learning_curve")
    points = models.JSONField(help_text="For each size of training set, its `labels`, `accuracy` and `macro_f1`")
    last_doubling = models.JSONField(help_text="A Comparison of half the labels with all of them")
