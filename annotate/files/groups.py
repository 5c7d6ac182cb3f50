"""Keeps `Tweet.group_key` equal for a tweet, its duplicates and its retweets, in whatever order they arrive."""

import re
from collections import defaultdict
from collections.abc import Iterator
from hashlib import blake2b

from django.db.models import OuterRef, Subquery

from annotate.bulk import CHUNK, chunks, update_rows
from annotate.models import Project, Tweet
from jobs.progress import Progress

RETWEET = re.compile(r"(?:\s*RT @\w+ ?:?\s+)+")
CUT = re.compile(r" ?(?:…|\.\.\.)(?: ?https?://\S{1,100})?$")
# A cut retweet shorter than this would match tweets that merely open alike.
SHORTEST_OPENING = 15


def is_retweet(text: str, retweet_of: str) -> bool:
    return bool(retweet_of or RETWEET.match(text))


def own_key(text: str, post_id: str) -> int:
    """The key of a tweet seen alone. Pictures with no text are not duplicates of each other."""
    return _key(_body(text) or f"\0{post_id}")


def _body(text: str) -> str:
    found = RETWEET.match(text)
    return " ".join(text[found.end() if found else 0 :].lower().split())


def _key(body: str) -> int:
    return int.from_bytes(blake2b(body.encode(), digest_size=8).digest(), signed=True)


class _Groups:
    """Union-find over keys, holding only those that were joined to another."""

    def __init__(self) -> None:
        self.parents: dict[int, int] = {}

    def root(self, key: int) -> int:
        root = key
        while root in self.parents:
            root = self.parents[root]
        while key != root:
            self.parents[key], key = root, self.parents[key]
        return root

    def join(self, one: int, other: int) -> None:
        low, high = sorted((self.root(one), self.root(other)))
        if low != high:
            self.parents[high] = low


def regroup(project: Project, progress: Progress) -> None:
    """Join what text alone does not: a retweet that differs from its original, or is cut short."""
    groups = _Groups()
    # For the first characters of each cut retweet, the group of each opening by its length and key.
    openings: dict[int, dict[int, dict[int, int]]] = defaultdict(lambda: defaultdict(dict))
    for text, post_id, key in _linked_retweets(project, groups, progress):
        groups.join(key, own_key(text, post_id))
        opening, cuts = CUT.subn("", _body(text)) if "…" in text or "..." in text else ("", 0)
        if cuts and len(opening) >= SHORTEST_OPENING:
            groups.join(key, openings[hash(opening[:SHORTEST_OPENING])][len(opening)].setdefault(_key(opening), key))
    if not groups.parents and not openings:
        return
    for text, post_id, key in project.tweets.values_list("text", "post_id", "group_key").iterator(CHUNK):
        progress.report("Matching retweets")
        body = _body(text)
        groups.join(key, own_key(text, post_id))
        for length, cut_ones in openings.get(hash(body[:SHORTEST_OPENING]), {}).items():
            if len(body) >= length and (other := cut_ones.get(_key(body[:length]))) is not None:
                groups.join(key, other)
    for keys in chunks(list(groups.parents)):
        moved = project.tweets.filter(group_key__in=keys).values_list("group_key", "pk")
        for rows in chunks(list(moved)):
            update_rows(Tweet, ["group_key"], [(groups.root(key), pk) for key, pk in rows])


def _linked_retweets(project: Project, groups: _Groups, progress: Progress) -> Iterator[tuple[str, str, int]]:
    """Every retweet, once joined by id to its original or, where that is missing, to its fellow retweets."""
    original = Subquery(project.tweets.filter(post_id=OuterRef("retweet_of")).values("group_key"))
    retweets = project.tweets.filter(is_retweet=True).annotate(original=original)
    columns = ("text", "post_id", "group_key", "retweet_of", "original")
    first_of: dict[str, int] = {}
    for text, post_id, key, retweet_of, original_key in retweets.values_list(*columns).iterator(CHUNK):
        progress.report("Matching retweets")
        if original_key is not None:
            groups.join(key, original_key)
        elif retweet_of:
            groups.join(key, first_of.setdefault(retweet_of, key))
        yield text, post_id, key
