"""Word models and the subjective words that they found. What people marked is in annotate.models.Marks."""

from typing import Self

from django.db import models
from django.utils import timezone

from annotate.models import Project, Target, Tweet
from annotate.storage import project_path


class WordModelQuerySet(models.QuerySet["WordModel"]):
    def visible(self) -> Self:
        """Newest first, with the project's own before one borrowed from another."""
        is_borrowed = models.Case(models.When(borrowed_from="", then=0), default=1)
        return self.filter(is_visible=True).order_by(is_borrowed, "-pk")

    def applied(self) -> WordModel | None:
        """The one whose words the pages and the export show."""
        return self.filter(is_visible=True, is_applied=True).first()


class WordModel(models.Model):
    """A project keeps its newest, and the one that is applied."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="word_models")
    is_lexicon = models.BooleanField(help_text="Lexicon matches stand in for a model")
    card = models.JSONField(help_text="Its data and settings")
    scores = models.JSONField(default=dict, help_text="From classify.words.scoring.score_words, or empty")
    borrowed_from = models.TextField(default="", help_text="The name of the project that trained it, if another did")
    job_id = models.BigIntegerField(null=True, help_text="The job that made it, or last ran it")
    is_visible = models.BooleanField(default=False)
    is_applied = models.BooleanField(default=False)
    tweet_count = models.BigIntegerField(default=0, help_text="Of the tweets that it has read")
    word_count = models.BigIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    objects = WordModelQuerySet.as_manager()

    def __str__(self) -> str:
        return f"the {self.card['lexicon']} lexicon" if self.is_lexicon else "the word model"

    @property
    def folder(self) -> str:
        return project_path(self.project_id, "words", self.pk)


class FoundWords(models.Model):
    """Every tweet that a model has read has a row, so those without one are what is left to do."""

    model = models.ForeignKey(WordModel, models.CASCADE, related_name="found", db_index=False)
    tweet = models.ForeignKey(Tweet, models.CASCADE, related_name="found_words")
    words = models.JSONField(help_text="[start, end, score] of each")
    keys = models.TextField(help_text="Those worth listing, in lower case, with a space on both sides of each")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["model", "tweet"], name="one_reading_per_tweet")]


class WordTotal(models.Model):
    """In how many tweets about a target a model found a word. Only the commonest words are kept."""

    model = models.ForeignKey(WordModel, models.CASCADE, related_name="totals")
    target = models.ForeignKey(Target, models.CASCADE, related_name="word_totals")
    word = models.TextField()
    tweets = models.BigIntegerField()


class WordErrors(models.Model):
    """A scored tweet on which the annotators and a model that never saw it differ. Each list holds spans."""

    model = models.ForeignKey(WordModel, models.CASCADE, related_name="errors")
    tweet = models.ForeignKey(Tweet, models.CASCADE, related_name="word_errors")
    right = models.JSONField()
    missed = models.JSONField()
    extra = models.JSONField()
    count = models.PositiveIntegerField(help_text="Of the missed and extra words")
    kinds = models.TextField(help_text="Such as `missed-noun extra-verb`")
