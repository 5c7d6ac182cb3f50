"""What links are made from: a corpus's authors, times, references and tags, as arrays without its texts."""

import re
from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import numpy as np

NOBODY = -1
TAG = re.compile(r"https?://\S*[\w/]|(?<![\w&])[@#]\w+")
RETWEETED_NAME = re.compile(r"\s*RT @(\w+)", re.IGNORECASE)


class Post(NamedTuple):
    post_id: str
    text: str
    author: str = ""
    created_at: datetime | None = None
    reply_to: str = ""
    retweet_of: str = ""
    quote_of: str = ""
    is_retweet: bool = False
    group_key: int = 0


@dataclass(frozen=True)
class Tweets:
    """One entry per tweet. References are positions in these arrays, or NOBODY; an unknown time is NaN."""

    author: np.ndarray
    time: np.ndarray
    group: np.ndarray
    reply_to: np.ndarray
    retweet_of: np.ndarray
    quote_of: np.ndarray
    tags: np.ndarray  # (tweet, tag) rows, by tweet


def tags_in(text: str) -> list[str]:
    """Hashtags, mentioned accounts and addresses. Only an address keeps its case, which tells short links apart."""
    return list(dict.fromkeys(tag.lower() if tag[0] in "@#" else tag for tag in TAG.findall(text)))


def account(author: str) -> str:
    return author.removeprefix("@").lower()


def read_tweets(posts: Iterable[Post]) -> Tweets:
    """References are resolved once every post has been seen, so their order does not matter."""
    positions: dict[str, int] = {}
    accounts: dict[str, int] = {"": NOBODY}
    tag_codes: dict[str, int] = {}
    authors, groups, tags, times = array("i"), array("q"), array("i"), array("d")
    references: list[dict[int, str]] = [{}, {}, {}]
    retweeted_names: dict[int, str] = {}
    for position, post in enumerate(posts):
        positions[post.post_id] = position
        authors.append(accounts.setdefault(account(post.author), len(accounts)))
        times.append(post.created_at.timestamp() if post.created_at else np.nan)
        groups.append(post.group_key)
        for found, post_id in zip(references, (post.reply_to, post.retweet_of, post.quote_of), strict=True):
            if post_id:
                found[position] = post_id
        if post.is_retweet:
            name = RETWEETED_NAME.match(post.text)
            retweeted_names[position] = account(name[1]) if name else ""
        for tag in tags_in(post.text):
            tags.extend((position, tag_codes.setdefault(tag, len(tag_codes))))

    author, group = np.array(authors), np.unique(groups, return_inverse=True)[1].astype(np.int32)
    reply_to, retweet_of, quote_of = resolved = np.full((3, len(author)), NOBODY, np.int32)
    for column, found in zip(resolved, references, strict=True):
        column[list(found)] = [positions.get(post_id, NOBODY) for post_id in found.values()]
    is_retweet = np.zeros(len(author), bool)
    is_retweet[list(retweeted_names)] = True
    unresolved = np.flatnonzero(is_retweet & (retweet_of == NOBODY))
    named = [accounts.get(retweeted_names[position], NOBODY) for position in unresolved.tolist()]
    retweet_of[unresolved] = _originals(unresolved, named, author, group, is_retweet)
    resolved[resolved == np.arange(len(author))] = NOBODY
    return Tweets(author, np.array(times), group, reply_to, retweet_of, quote_of, np.array(tags).reshape(-1, 2))


def _originals(
    retweets: np.ndarray, named: list[int], author: np.ndarray, group: np.ndarray, is_retweet: np.ndarray
) -> list[int]:
    """The named account's tweet of the same words; else anyone's; else their first retweet, which stands in for it."""
    members = np.flatnonzero(np.isin(group, group[retweets]))
    members = members[np.lexsort((members, is_retweet[members]))][::-1]  # the best candidate last, so that it wins
    originals = members[~is_retweet[members] & (author[members] != NOBODY)]
    first = dict(zip(group[members].tolist(), members.tolist(), strict=True))
    by_author = {(group[position], author[position]): position for position in originals.tolist()}
    return [by_author.get((key, name), first[key]) for key, name in zip(group[retweets].tolist(), named, strict=True)]
