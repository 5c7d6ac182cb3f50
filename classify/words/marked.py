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
    marks: list[Spans]  # One for each annotator who was asked.


def marked_texts(project: Project) -> list[MarkedText]:
    """In order of tweet. Past the limit they are those of the lowest group keys, which as hashes are a fair sample."""
    test_groups = _test_groups(project)
    fields = ("tweet_id", "tweet__text", "tweet__group_key", "words")
    rows = project.marks.order_by("tweet__group_key", "tweet_id").values_list(*fields)
    texts, characters = [], 0
    for (tweet_id, text, group), of_tweet in groupby(rows.iterator(), lambda row: row[:3]):
        if (characters := characters + len(text)) > MOST_CHARACTERS:
            break
        texts.append(MarkedText(tweet_id, text, group, group in test_groups, [row[3] for row in of_tweet]))
    return sorted(texts)


def _test_groups(project: Project) -> set[int]:
    """Marks need no item, so a test file's may be in no batch."""
    entries = BatchItem.objects.filter(batch__project=project, batch__is_test=True)
    groups = set(entries.values_list("item__tweet__group_key", flat=True))
    if files := set(project.imports.filter(sample=Import.Sample.TEST).values_list("pk", flat=True)):
        for group, source, history in project.marks.values_list("tweet__group_key", "source_id", "history").iterator():
            if files & {source, *(earlier for earlier, _ in history)}:
                groups.add(group)
    return groups


def marked_count(project: Project) -> int:
    return project.marks.values("tweet_id").distinct().count()
