"""Tweets, targets and the items that pair them. Columns have database defaults, so that bulk inserts can omit them."""

from django.db import models
from django.db.models import Q

from annotate.models.imports import Import
from annotate.models.projects import Project


class Tweet(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="tweets")
    post_id = models.TextField(help_text="The id that users see: the network's own, or a hash")
    text = models.TextField()
    author = models.TextField(db_default="", default="")
    created_at = models.DateTimeField(null=True)
    lang = models.TextField(db_default="", default="")
    # Post ids, not foreign keys: the other end may arrive later, or never.
    reply_to = models.TextField(db_default="", default="")
    retweet_of = models.TextField(db_default="", default="")
    quote_of = models.TextField(db_default="", default="")
    meta = models.JSONField(db_default={}, default=dict)
    is_context = models.BooleanField(db_default=False, default=False, help_text="Came only embedded in another tweet")
    is_retweet = models.BooleanField(db_default=False, default=False, help_text="By its link, or by `RT @name`")
    group_key = models.BigIntegerField(help_text="Shared by a tweet, its exact duplicates and its retweets")
    source = models.ForeignKey(Import, models.SET_NULL, null=True, related_name="tweets")
    context_source = models.ForeignKey(
        Import, models.SET_NULL, null=True, related_name="+", db_index=False, help_text="Had it as context before"
    )

    # Not stored: annotate.corpus.threads.attach_context finds them.
    parent: Tweet | None = None
    quoted: Tweet | None = None
    # Nor is this: a page that shows a model's output gives it the spans of its predicted words.
    subjective: list[list[int]] | None = None

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "post_id"], name="one_tweet_per_post_id")]
        indexes = [
            models.Index(fields=["project", "group_key"], name="tweet_group"),
            models.Index(fields=["project", "author"], name="tweet_author"),
            models.Index(fields=["project", "reply_to"], condition=~Q(reply_to=""), name="tweet_replies"),
            models.Index(fields=["project", "lang"], condition=~Q(lang="") & ~Q(lang="en"), name="tweet_language"),
        ]


class TweetWords(models.Model):
    """What search matches a tweet by. annotate/corpus/search.py owns it, and a migration gives it its index."""

    tweet = models.OneToOneField(Tweet, models.CASCADE, primary_key=True, related_name="search")
    words = models.TextField()


class Target(models.Model):
    # The target of a label that is about the tweet as a whole.
    OVERALL = "overall"

    project = models.ForeignKey(Project, models.CASCADE, related_name="targets")
    name = models.TextField()
    key = models.TextField(help_text="The name as annotate.mentions.name_key folds it")
    aliases = models.JSONField(default=list)
    is_declared = models.BooleanField(default=False, help_text="Searched for in every tweet")
    item_count = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_target_per_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def names(self) -> list[str]:
        return [self.name, *self.aliases]


class Item(models.Model):
    """One tweet and one target. annotate/final_labels.py keeps the label columns in step with the answers."""

    class Source(models.TextChoices):
        SINGLE = "single"
        UNANIMOUS = "unanimous"
        MAJORITY = "majority"
        ADJUDICATED = "adjudicated"

    project = models.ForeignKey(Project, models.CASCADE, related_name="items")
    tweet = models.ForeignKey(Tweet, models.CASCADE, related_name="items", db_index=False)
    target = models.ForeignKey(Target, models.CASCADE, related_name="items")
    spans = models.JSONField(default=list, help_text="[start, end) of each mention, in code points")
    is_given = models.BooleanField(db_default=False, default=False, help_text="A row named this target for this tweet")
    source = models.ForeignKey(Import, models.SET_NULL, null=True, related_name="items", db_index=False)

    final_label = models.CharField(max_length=16, db_default="", default="", help_text="What training uses")
    final_source = models.CharField(max_length=12, choices=Source, db_default="", default="")
    blind_label = models.CharField(
        max_length=16, db_default="", default="", help_text="What scores and shares use: no model influenced it"
    )
    answer_count = models.PositiveIntegerField(db_default=0, default=0)
    disagreement = models.FloatField(db_default=0, default=0, help_text="0 where all answers agree, and at most 1")
    model_shown = models.BooleanField(db_default=False, default=False, help_text="A reviewer saw a model's answer")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tweet", "target"], name="one_item_per_tweet_and_target")]
        indexes = [
            models.Index(fields=["project", "final_label"], condition=Q(answer_count__gt=0), name="item_answered"),
            models.Index(fields=["project", "tweet"], condition=~Q(final_label=""), name="item_labelled"),
            models.Index(fields=["project", "-disagreement"], condition=Q(disagreement__gt=0), name="item_disputed"),
        ]
