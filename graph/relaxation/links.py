"""The graph of section 5: a node per item, and directed links by relation."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from graph.relaxation.nearest import nearest_in_time
from graph.relaxation.relations import Relation
from graph.relaxation.tweets import NOBODY, Tweets

NEAREST_BY_AUTHOR = 20
TAGS_PER_ITEM = 6
NEAREST_BY_TAG = 4

Pairs = tuple[np.ndarray, np.ndarray]


class Links(NamedTuple):
    """One relation's links, ordered by receiver. A sender's label bears on its receiver's."""

    receivers: np.ndarray
    senders: np.ndarray

    @classmethod
    def of(cls, parts: Iterable[Pairs]) -> Links:
        receivers, senders = (np.concatenate(end, dtype=np.int32) for end in zip(*parts, strict=True))
        order = np.argsort(receivers, kind="stable")
        return cls(receivers[order], senders[order])

    def where(self, chosen: np.ndarray) -> Links:
        return Links(self.receivers[chosen], self.senders[chosen])

    def senders_to(self, node: int) -> np.ndarray:
        # Of the array's own type, or numpy would convert all of a mapped file to compare with it.
        start, end = self.receivers.searchsorted(np.array([node, node + 1], self.receivers.dtype))
        return np.asarray(self.senders[start:end])


@dataclass(frozen=True)
class Graph:
    """The first `n_items` nodes are the items. The rest are context: tweets heard on a target they do not name."""

    tweet: np.ndarray
    target: np.ndarray
    group: np.ndarray
    n_items: int
    links: dict[Relation, Links]

    def __len__(self) -> int:
        return len(self.tweet)

    def neighbours_of(self, chosen: np.ndarray) -> np.ndarray:
        """Marks every node that sends to a marked one."""
        heard = np.zeros(len(self), bool)
        for receivers, senders in self.links.values():
            heard[senders[chosen[receivers]]] = True
        return heard

    def linked(self, relations: Iterable[Relation]) -> np.ndarray:
        """Marks the items that have a neighbour by one of these relations."""
        found = np.zeros(len(self), bool)
        for relation in self.links.keys() & set(relations):
            found[self.links[relation].receivers] = True
        return found[: self.n_items]


def build_graph(tweets: Tweets, item_tweet: np.ndarray, item_target: np.ndarray, labelled: Sequence[int] = ()) -> Graph:
    """Items are given as positions in `tweets`, and as target codes counted from 0. `labelled` lists some of them."""
    tweet, target = _with_context(tweets, item_tweet, item_target)
    group = tweets.group[tweet]
    replies, quotes, retweets = (
        _references(column, tweet, target) for column in (tweets.reply_to, tweets.quote_of, tweets.retweet_of)
    )
    links = {
        **_by_author(tweets, item_tweet, item_target),
        Relation.RETWEET: Links.of([retweets, retweets[::-1], _to_labelled_sibling(*retweets, labelled)]),
        Relation.REPLIED_TO: Links.of([replies]),
        Relation.REPLY: Links.of([replies[::-1]]),
        Relation.QUOTED: Links.of([quotes]),
        Relation.QUOTE: Links.of([quotes[::-1]]),
        **_by_tag(tweets, item_tweet, item_target),
    }
    found = {relation: found for relation, found in links.items() if len(found.receivers)}
    return Graph(tweet, target, group, len(item_tweet), found)


def pair_keys(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return first.astype(np.int64) << 32 | second


def distinct(values: np.ndarray) -> np.ndarray:
    """As np.unique, whose hash table takes forty times as long on a million integers."""
    values = np.sort(values)
    return np.append(values[:1], values[1:][values[1:] != values[:-1]])


def look_up(ordered: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Where each wanted value stands in an ascending array, or NOBODY."""
    if not len(ordered):
        return np.full(len(wanted), NOBODY)
    places = np.minimum(ordered.searchsorted(wanted), len(ordered) - 1)
    return np.where(ordered[places] == wanted, places, NOBODY)


def _join(left: np.ndarray, right: np.ndarray) -> Pairs:
    """The positions of every pair of equal values."""
    order = np.argsort(right, kind="stable")
    start, end = right[order].searchsorted(left), right[order].searchsorted(left, "right")
    lefts = np.repeat(np.arange(len(left)), end - start)
    return lefts, order[np.arange(len(lefts)) + (end - np.cumsum(end - start))[lefts]]


def _with_context(tweets: Tweets, item_tweet: np.ndarray, item_target: np.ndarray) -> Pairs:
    wanted = []
    for referred in (tweets.reply_to, tweets.quote_of, tweets.retweet_of):
        referring = np.flatnonzero(referred != NOBODY)
        for near, far in ((referring, referred[referring]), (referred[referring], referring)):
            references, items = _join(near, item_tweet)
            wanted.append(pair_keys(far[references], item_target[items]))
    context = distinct(np.concatenate(wanted))
    context = context[look_up(np.sort(pair_keys(item_tweet, item_target)), context) == NOBODY]
    return np.append(item_tweet, context >> 32).astype(np.int32), np.append(item_target, context & 0xFFFFFFFF).astype(
        np.int32
    )


def _references(referred: np.ndarray, tweet: np.ndarray, target: np.ndarray) -> Pairs:
    referring = np.flatnonzero(referred[tweet] != NOBODY)
    near, far = _join(pair_keys(referred[tweet[referring]], target[referring]), pair_keys(tweet, target))
    return referring[near], far


def _to_labelled_sibling(retweets: np.ndarray, originals: np.ndarray, labelled: Sequence[int]) -> Pairs:
    """Where one retweet has a label, the other retweets of its original hear it directly."""
    known = np.flatnonzero(np.isin(retweets, labelled))
    covered, first = np.unique(originals[known], return_index=True)
    sibling = np.append(retweets[known[first]], NOBODY)[look_up(covered, originals)]
    others = (sibling != NOBODY) & (sibling != retweets)
    return retweets[others], sibling[others]


def _nearest(items: np.ndarray, keys: np.ndarray, time: np.ndarray, group: np.ndarray, count: int) -> Iterator[Pairs]:
    """A tweet's own duplicates and retweets are left out: they would only repeat its text."""
    items = items.astype(np.int32)
    for near, far in nearest_in_time(keys, time[items], count):
        near, far = items[near], items[far]
        differ = group[near] != group[far]
        yield near[differ], far[differ]


def _by_author(tweets: Tweets, tweet: np.ndarray, target: np.ndarray) -> dict[Relation, Links]:
    author, time, group = tweets.author[tweet], tweets.time[tweet], tweets.group[tweet]
    known = np.flatnonzero(author != NOBODY)
    keys = pair_keys(author[known], target[known])
    authors, targets_each = np.unique(distinct(keys) >> 32, return_counts=True)
    varied = known[np.isin(author[known], authors[targets_each > 1])]
    elsewhere = Links.of(_nearest(varied, author[varied], time, group, NEAREST_BY_AUTHOR))
    same = Links.of(_nearest(known, keys, time, group, NEAREST_BY_AUTHOR))
    gap = time[same.senders] - time[same.receivers]
    earlier, later = gap < 0, gap > 0
    return {
        Relation.AUTHOR: same.where(~earlier & ~later),
        Relation.AUTHOR_EARLIER: same.where(earlier),
        Relation.AUTHOR_LATER: same.where(later),
        Relation.AUTHOR_OTHER_TARGET: elsewhere.where(target[elsewhere.receivers] != target[elsewhere.senders]),
    }


def _by_tag(tweets: Tweets, tweet: np.ndarray, target: np.ndarray) -> dict[Relation, Links]:
    """Links different authors by the rarest tags that an item shares with anyone."""
    author, time, group = tweets.author[tweet], tweets.time[tweet], tweets.group[tweet]
    items, uses = _join(tweet, tweets.tags[:, 0])
    tags = tweets.tags[uses, 1]
    _, pair, on_target = np.unique(pair_keys(tags, target[items]), return_inverse=True, return_counts=True)
    # A tag on most of a target's tweets is its name, or what the corpus was collected by.
    telling = 2 * on_target[pair] <= np.bincount(target)[target[items]]
    items, tags = items[telling], tags[telling]
    frequency = np.bincount(tags)[tags]
    order = np.lexsort((frequency, items))
    order = order[frequency[order] > 1]
    rarest = order[np.arange(len(order)) - np.searchsorted(items[order], items[order]) < TAGS_PER_ITEM]
    items, tags = items[rarest], tags[rarest]
    links = Links.of(_nearest(items, tags, time, group, NEAREST_BY_TAG))
    links = links.where((author[links.receivers] != author[links.senders]) | (author[links.receivers] == NOBODY))
    alike = target[links.receivers] == target[links.senders]
    return {Relation.TAG: links.where(alike), Relation.TAG_OTHER_TARGET: links.where(~alike)}
