"""The subjective words that people marked, within a selection."""

from itertools import groupby

from django.db.models import Exists, OuterRef, QuerySet

from annotate.agreement.selection import Selection
from annotate.models import Annotator, Marks, Project
from annotate.statistics.marked_words import MarkedTweet
from annotate.words import word_spans


def compared_marks(project: Project, selection: Selection) -> QuerySet[Marks]:
    marks = project.marks.exclude(annotator__name=Annotator.IMPORTED)
    if selection.target or selection.batch:
        marks = marks.filter(Exists(selection.items(project).filter(tweet=OuterRef("tweet"))))
    if selection.guideline:
        under_it = selection.guideline.judgments.filter(item__tweet=OuterRef("tweet"), annotator=OuterRef("annotator"))
        marks = marks.filter(Exists(under_it.filter(is_current=True)))
    if selection.annotators:
        marks = marks.filter(annotator__in=selection.annotators)
    return marks


def marked_tweets(project: Project, selection: Selection) -> dict[int, MarkedTweet]:
    """By the tweet's key, in order."""
    rows = compared_marks(project, selection).order_by("tweet_id")
    tweets = {}
    for (tweet_id, group, text), of_tweet in groupby(
        rows.values_list("tweet_id", "tweet__group_key", "tweet__text", "words").iterator(), lambda row: row[:3]
    ):
        if len(marks := [row[3] for row in of_tweet]) > 1:
            tweets[tweet_id] = MarkedTweet.of(group, word_spans(text), marks)
    return tweets
