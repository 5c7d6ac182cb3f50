"""X's API v1.1."""

from collections.abc import Iterator
from typing import Any

from annotate.readers.dates import parse_time
from annotate.readers.posts import embed, string, unescaped
from annotate.readers.record import Record

NAME = "X API v1.1"


def recognises(value: dict[str, Any]) -> bool:
    user = value.get("user")
    from_api = "truncated" in value or (isinstance(user, dict) and ("screen_name" in user or "id_str" in user))
    from_api = from_api or ("id_str" in value and not value.keys().isdisjoint(("retweeted_status", "extended_tweet")))
    return from_api and ("text" in value or "full_text" in value)


def records(value: dict[str, Any]) -> Iterator[Record]:
    yield tweet(value)


def tweet(value: dict[str, Any]) -> Record:
    user = value.get("user") or {}
    record = Record(
        id=string(value.get("id_str") or value.get("id")),
        text=unescaped((value.get("extended_tweet") or {}).get("full_text") or value.get("full_text") or value["text"]),
        author=string(user.get("screen_name") or user.get("id_str")),
        created_at=parse_time(string(value.get("created_at"))),
        lang=string(value.get("lang")),
        reply_to=string(value.get("in_reply_to_status_id_str") or value.get("in_reply_to_status_id")),
        quote_of=string(value.get("quoted_status_id_str")),
    )
    original, quoted = (tweet(value[key]) if value.get(key) else None for key in ("retweeted_status", "quoted_status"))
    if quoted:
        record.quote_of = quoted.id
    return embed(record, original=original, others=(quoted,))
