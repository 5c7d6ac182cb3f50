"""outbox.json, from the archive that a Mastodon server gives the owner of an account."""

from collections.abc import Iterator
from typing import Any

from annotate.readers.dates import parse_time
from annotate.readers.mastodon import plain_text
from annotate.readers.posts import string
from annotate.readers.record import Record

NAME = "Mastodon archive"


def recognises(value: dict[str, Any]) -> bool:
    return value.keys() >= {"type", "actor", "object"}


def records(activity: dict[str, Any]) -> Iterator[Record]:
    """Direct messages are in the same file, and are passed over."""
    audience = [*activity.get("to", ()), *activity.get("cc", ())]
    if not any(address.endswith(("#Public", "/followers")) for address in audience):
        return
    post, author = activity["object"], string(activity["actor"]).rpartition("/")[2]
    time = parse_time(activity.get("published"))
    if activity["type"] == "Announce":
        original = post["id"] if isinstance(post, dict) else post
        yield Record(id=string(activity["id"]), text="", author=author, created_at=time, retweet_of=string(original))
    elif activity["type"] == "Create":
        yield Record(
            id=string(post["id"]),
            text=plain_text(post["content"] or "", bool(post.get("quote"))),
            author=author,
            created_at=time,
            lang=next(iter(post.get("contentMap") or ()), ""),
            reply_to=string(post.get("inReplyTo")),
            quote_of=string(post.get("quote")),
        )
