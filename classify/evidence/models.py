from django.db import models

from annotate.models import Target


class ExtendedTerm(models.Model):
    """A word or phrase that stands for a target: found at the last training, or added by an owner."""

    target = models.ForeignKey(Target, models.CASCADE, related_name="terms", db_index=False)
    text = models.TextField(help_text="Lower-case words, joined by spaces")
    kind = models.CharField(max_length=12, help_text="A key of classify.jiang.extended_targets.KINDS")
    pmi = models.FloatField(null=True)
    tweets = models.BigIntegerField(null=True, help_text="How many of the target's tweets held it")
    is_struck = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["target", "text"], name="one_term_per_text")]
