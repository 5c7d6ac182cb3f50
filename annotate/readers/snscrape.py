"""The JSON that snscrape and twscrape write."""

from collections.abc import Iterator
from typing import Any

from annotate.readers.dates import parse_time
from annotate.readers.posts import embed, string, unescaped
from annotate.readers.record import Record

NAME = "snscrape or twscrape"


def recognises(value: dict[str, Any]) -> bool:
    own = not value.keys().isdisjoint(
        ("conversationId", "retweetedTweet", "quotedTweet", "inReplyToTweetId", "outlinks")
    )
    return own and _has_text(value) and isinstance(value.get("user") or {}, dict)


def records(value: dict[str, Any]) -> Iterator[Record]:
    yield _tweet(value)


def _has_text(value: dict[str, Any]) -> bool:
    """Where the other tweet is gone, a tombstone stands in its place with only its id."""
    return "rawContent" in value or "content" in value


def _tweet(value: dict[str, Any]) -> Record:
    nested = [value.get(key) or {} for key in ("retweetedTweet", "quotedTweet")]
    record = Record(
        id=string(value.get("id_str") or value["id"]),
        text=unescaped(value.get("rawContent") or value.get("content") or ""),
        author=string((value.get("user") or {}).get("username") or value.get("username")),
        created_at=parse_time(value.get("date")),
        lang=string(value.get("lang")),
        reply_to=string(value.get("inReplyToTweetId")),
        retweet_of=string(nested[0].get("id")),
        quote_of=string(nested[1].get("id")),
    )
    original, quoted = (_tweet(inner) if _has_text(inner) else None for inner in nested)
    return embed(record, original=original, others=(quoted,))
