"""X's API v2: pages, single tweets, and twarc2's flattened lines."""

from collections.abc import Iterator
from typing import Any

from annotate.readers.dates import parse_time
from annotate.readers.posts import embed, string, unescaped
from annotate.readers.record import Record

NAME = "X API v2"
LINKS = {"replied_to": "reply_to", "retweeted": "retweet_of", "quoted": "quote_of"}
OWN_KEYS = {"referenced_tweets", "edit_history_tweet_ids", "public_metrics", "note_tweet", "__twarc", "reply_settings"}


def recognises(value: dict[str, Any]) -> bool:
    if "text" in value:
        return "id" in value and (not OWN_KEYS.isdisjoint(value) or value.keys() >= {"author_id", "conversation_id"})
    tweets = _data(value)
    if not tweets or not isinstance(tweets[0], dict) or not tweets[0].keys() >= {"id", "text"}:
        return False
    return "includes" in value or "label" not in tweets[0]


def records(value: dict[str, Any]) -> Iterator[Record]:
    includes = value.get("includes") or {}
    users = {user["id"]: user.get("username") for user in includes.get("users", ())}
    included = {tweet["id"]: tweet for tweet in includes.get("tweets", ())}
    own = [value] if "text" in value else _data(value)
    known = included | {tweet["id"]: tweet for tweet in own}
    page = [_tweet(tweet, users, known) for tweet in own]
    seen = {inner.id for record in page for inner in (record, *record.embedded)}
    embed(page[-1], others=tuple(_tweet(tweet, users, {}) for key, tweet in included.items() if key not in seen))
    yield from page


def _data(page: dict[str, Any]) -> list[Any]:
    data = page.get("data")
    return data if isinstance(data, list) else [data] if data else []


def _tweet(value: dict[str, Any], users: dict[str, str], included: dict[str, Any]) -> Record:
    """Looks up only this tweet's own references, so that two tweets which refer to each other do not loop."""
    author = value.get("author") or {}
    name = author.get("username") if isinstance(author, dict) else author
    record = Record(
        id=string(value["id"]),
        text=unescaped((value.get("note_tweet") or {}).get("text") or value["text"]),
        author=string(name or users.get(value.get("author_id", "")) or value.get("username") or value.get("author_id")),
        created_at=parse_time(value.get("created_at")),
        lang=string(value.get("lang")),
    )
    linked = {}
    for reference in value.get("referenced_tweets") or ():
        if link := LINKS.get(reference["type"]):
            setattr(record, link, string(reference["id"]))
            other = included.get(reference["id"], reference)
            if "text" in other:
                linked[link] = _tweet(other, users, {})
    return embed(record, original=linked.pop("retweet_of", None), others=tuple(linked.values()))
