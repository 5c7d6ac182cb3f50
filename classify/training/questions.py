"""What a model is asked: a tweet and a target, read from the database in order of tweet."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from annotate.bulk import chunks
from annotate.mentions import MentionFinder
from annotate.models import Item, Target, Tweet
from classify.jiang.examples import Example, Spans
from classify.training.parse_cache import BATCH, Parses


class Question(NamedTuple):
    tweet_id: int
    text: str
    group_key: int
    target_id: int
    target: str
    spans: Spans
    item_id: int | None = None

    def example(self, parses: Parses) -> Example:
        return Example(parses[self.text], self.target, self.spans)


FIELDS = ("tweet_id", "tweet__text", "tweet__group_key", "target_id", "target__name", "spans", "pk")


def of_tweets(tweet_ids: Iterable[int]) -> Iterator[Question]:
    """Every item of these tweets."""
    for chunk in chunks(tweet_ids, BATCH):
        rows = Item.objects.filter(tweet_id__in=chunk).order_by("tweet_id", "target_id").values_list(*FIELDS)
        yield from map(Question._make, rows)


def of_pairs(pairs: Iterable[Sequence[int]]) -> Iterator[Question]:
    """Each distinct pair of a tweet's id and a target's. Where it is no item, its mentions are looked for now."""
    targets_of = defaultdict(set)
    for tweet_id, target_id in pairs:
        targets_of[int(tweet_id)].add(int(target_id))

    @cache
    def named(target_id: int) -> tuple[str, MentionFinder]:
        target = Target.objects.get(pk=target_id)
        return target.name, MentionFinder(target.names)

    for chunk in chunks(sorted(targets_of), BATCH):
        items = {(item.tweet_id, item.target_id): item for item in of_tweets(chunk)}
        tweets = Tweet.objects.filter(pk__in=chunk).order_by("pk").values_list("pk", "text", "group_key")
        for tweet_id, text, group_key in tweets:
            for target_id in sorted(targets_of[tweet_id]):
                if item := items.get((tweet_id, target_id)):
                    yield item
                else:
                    name, finder = named(target_id)
                    yield Question(tweet_id, text, group_key, target_id, name, finder.find(text))
