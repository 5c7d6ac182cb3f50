"""Agreement on subjective words: each word of a tweet is an item, and the answers are marked and not marked."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from annotate.statistics.bootstrap import Figure
from annotate.statistics.coefficients import ratio
from annotate.statistics.overall import nominal_bootstrap, nominal_figure

Spans = Sequence[Sequence[int]]


@dataclass(frozen=True)
class MarkedTweet:
    group: int
    words: Spans
    marks: Sequence[Spans]  # One entry per annotator who was asked, empty if they marked nothing.

    def votes(self) -> list[int]:
        """How many annotators marked each word, in whole or in part."""
        starts, ends = [word[0] for word in self.words], [word[1] for word in self.words]
        votes = [0] * len(self.words)
        for spans in self.marks:
            for word in {
                at for start, end in spans for at in range(bisect_right(ends, start), bisect_left(starts, end))
            }:
                votes[word] += 1
        return votes


@dataclass(frozen=True)
class WordAgreement:
    tweets: int
    alpha: Figure
    matched: Figure  # The chance that a second person marks a word, given that one did: F1, for two people.


def word_agreement(tweets: Sequence[MarkedTweet]) -> WordAgreement:
    tweets = [tweet for tweet in tweets if len(tweet.marks) > 1]
    per_tweet = np.array([(tweet.group, len(tweet.marks), len(tweet.words)) for tweet in tweets], np.int64)
    group, asked, words = per_tweet.reshape(-1, 3).T
    marked = np.array([votes for tweet in tweets for votes in tweet.votes()], np.int64)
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
