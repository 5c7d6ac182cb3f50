"""The tweets behind a share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from annotate.corpus.search import matching
from annotate.judgments import note_model_shown
from annotate.labels import CODES, SENTIMENTS
from annotate.mentions import MentionFinder
from annotate.models import Item, Project, Tweet
from annotate.paging import PAGE_SIZE
from classify.results import typed
from classify.results.breakdown import OneTarget
from classify.results.classified import Array
from classify.results.selection import ANY, Selection
from classify.results.typical import typical_words

# For each label. Typical words come from so many, which makes them cost the same on any corpus.
TWEETS_READ = 600
TWEETS_SHOWN = 3


class Shown(NamedTuple):
    tweet: Tweet
    item: Item | None
    spans: Sequence[Sequence[int]]
    label: str
    probabilities: list[float]


class Listing(NamedTuple):
    total: int
    rows: list[Shown]
    pager: dict[str, str]


class Typical(NamedTuple):
    label: str
    words: list[str]
    tweets: list[Shown]


def listing(project: Project, target: OneTarget, selection: Selection) -> Listing:
    classified, (groups, key) = target.classified, target.part(selection.group)
    if selection.sampled:
        rows, labels = groups.sampled(key)
        rows = rows if selection.sampled == ANY else rows[labels == CODES[selection.sampled]]
    else:
        rows = groups.rows(key)
    if selection.label:
        rows = rows[classified.labels[rows] == CODES[selection.label]]
    if selection.word:
        found = project.tweets.filter(matching(selection.word)).values_list("pk", flat=True)
        rows = rows[np.isin(classified.tweet_ids[rows], np.fromiter(found.iterator(), np.int64))]
    part, pager = selection.page_of(len(rows), PAGE_SIZE)
    return Listing(len(rows), _shown(project, target, selection, rows[part]), pager)


def typical(project: Project, target: OneTarget, selection: Selection) -> list[Typical]:
    """For each label, its typical words and tweets of which the model is sure. Copies count once."""
    classified, (groups, key) = target.classified, target.part(selection.group)
    rows = groups.rows(key)
    rows = rows[np.diff(classified.sets[rows], prepend=-1) != 0]
    by_label = [rows[classified.labels[rows] == code] for code in range(len(SENTIMENTS))]
    by_label = [_spread(some, TWEETS_READ) for some in by_label]
    tweets = Tweet.objects.values_list("text", flat=True)
    texts = [tweets.filter(pk__in=classified.tweet_ids[some].tolist()) for some in by_label]
    words = typical_words(texts, _names(project, selection))
    surest = [some[np.argsort(-classified.probabilities[code, some])] for code, some in enumerate(by_label)]
    # The very surest are often near copies of one another.
    surest = [_spread(some[: max(len(some) // 10, TWEETS_SHOWN)], TWEETS_SHOWN) for some in surest]
    shown = _shown(project, target, selection, np.concatenate(surest))
    return [
        Typical(label, words[code], [one for one in shown if one.label == label])
        for code, label in enumerate(SENTIMENTS)
    ]


def _spread(rows: Array, most: int) -> Array:
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), most)).round().astype(int)]


def _names(project: Project, selection: Selection) -> list[str]:
    return typed.names_in(selection.typed) if selection.typed else project.targets.get(pk=selection.target or 0).names


def _shown(project: Project, target: OneTarget, selection: Selection, rows: Array) -> list[Shown]:
    classified = target.classified
    item_ids, tweet_ids = classified.item_ids[rows].tolist(), classified.tweet_ids[rows].tolist()
    tweets, items = Tweet.objects.in_bulk(tweet_ids), Item.objects.in_bulk(item_ids)
    names = typed.names_in(selection.typed) if selection.typed else []
    # A typed name may be that of a stored target, whose items then have their answer shown too.
    namesakes = [known for name in names if (known := typed.known_target(project, name))]
    note_model_shown(
        [*items, *Item.objects.filter(tweet__in=tweets, target__in=namesakes).values_list("pk", flat=True)]
    )
    finder = MentionFinder(names)
    return [
        Shown(
            tweet,
            item := items.get(item_id),
            item.spans if item else finder.find(tweet.text),
            SENTIMENTS[classified.labels[row]],
            classified.probabilities[:, row].tolist(),
        )
        for row, item_id, tweet_id in zip(rows.tolist(), item_ids, tweet_ids, strict=True)
        if (tweet := tweets.get(tweet_id))
    ]
