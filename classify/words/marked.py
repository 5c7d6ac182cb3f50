"""The tweets that a word model learns from and is scored on."""

from itertools import groupby
from typing import NamedTuple

from annotate.models import BatchItem, Import, Project
from annotate.statistics.marked_words import Spans

# About half a million words, whose vectors take 800 MB.
MOST_CHARACTERS = 3_000_000
# With fewer different tweets that hold a marked word, no model is tried.
FEWEST_TWEETS = 20


class MarkedText(NamedTuple):
    tweet_id: int
    text: str
    group: int
    is_test: bool
    is_withheld: bool  # A test tweet, or in the group of one.
    marks: list[Spans]  # One for each annotator who was asked.


def marked_texts(project: Project) -> list[MarkedText]:
    """In order of tweet. Past the limit they are those of the lowest group keys, which as hashes are a fair sample."""
    tests = _test_tweets(project)
    test_groups = set(tests.values())
    fields = ("tweet_id", "tweet__text", "tweet__group_key", "words")
    rows = project.marks.order_by("tweet__group_key", "tweet_id").values_list(*fields)
    texts, characters = [], 0
    for (tweet_id, text, group), of_tweet in groupby(rows.iterator(), lambda row: row[:3]):
        if (characters := characters + len(text)) > MOST_CHARACTERS:
            break
        marks = [row[3] for row in of_tweet]
        texts.append(MarkedText(tweet_id, text, group, tweet_id in tests, group in test_groups, marks))
    return sorted(texts)


def _test_tweets(project: Project) -> dict[int, int]:
    """Each one's group. Marks need no item, so a test file's may be in no batch."""
    entries = BatchItem.objects.filter(batch__project=project, batch__is_test=True)
    tests = dict(entries.values_list("item__tweet_id", "item__tweet__group_key"))
    if files := set(project.imports.filter(sample=Import.Sample.TEST).values_list("pk", flat=True)):
        marks = project.marks.values_list("tweet_id", "tweet__group_key", "source_id", "history")
        for tweet_id, group, source, history in marks.iterator():
            if files & {source, *(earlier for earlier, _ in history)}:
                tests[tweet_id] = group
    return tests


def marked_count(project: Project) -> int:
    return project.marks.values("tweet_id").distinct().count()
