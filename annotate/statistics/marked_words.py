"""Agreement on subjective words: each word of a tweet is an item, and the answers are marked and not marked."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from annotate.statistics.bootstrap import Figure
from annotate.statistics.coefficients import ratio
from annotate.statistics.overall import nominal_bootstrap, nominal_figure

Spans = Sequence[Sequence[int]]


@dataclass(frozen=True)
class MarkedTweet:
    group: int
    asked: int
    votes: list[int]  # How many of those asked marked each word, in whole or in part.

    @classmethod
    def of(cls, group: int, words: Spans, marks: Sequence[Spans]) -> MarkedTweet:
        """`marks` has one entry per annotator who was asked, empty if they marked nothing."""
        starts, ends = [word[0] for word in words], [word[1] for word in words]
        votes = [0] * len(words)
        for spans in marks:
            touched = (range(bisect_right(ends, start), bisect_left(starts, end)) for start, end in spans)
            for word in set().union(*touched):
                votes[word] += 1
        return cls(group, len(marks), votes)

    @property
    def is_disputed(self) -> bool:
        return not set(self.votes) <= {0, self.asked}


@dataclass(frozen=True)
class WordAgreement:
    tweets: int
    alpha: Figure
    matched: Figure  # The chance that a second person marks a word, given that one did: F1, for two people.


def word_agreement(tweets: Iterable[MarkedTweet]) -> WordAgreement:
    tweets = [tweet for tweet in tweets if tweet.asked > 1]
    per_tweet = np.array([(tweet.group, tweet.asked, len(tweet.votes)) for tweet in tweets], np.int64)
    group, asked, words = per_tweet.reshape(-1, 3).T
    marked = np.array([votes for tweet in tweets for votes in tweet.votes], np.int64)
    tallies = np.column_stack([marked, np.repeat(asked, words) - marked])
    bootstrap = nominal_bootstrap(tallies, np.repeat(group, words))

    def matched(sums: np.ndarray) -> np.ndarray:
        matches, totals = np.split(sums, 2, axis=-1)
        return ratio(matches[..., 0], totals[..., 0])

    return WordAgreement(
        len(tweets),
        nominal_figure(bootstrap),
        bootstrap.figure(matched, "Nobody marked a word.", int(np.count_nonzero(marked))),
    )
