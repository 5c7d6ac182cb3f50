"""Bluesky's Jetstream, in which most lines are likes, follows and deletions."""

from collections.abc import Iterator
from typing import Any

from annotate.readers.bluesky import POST, claimed_time, post
from annotate.readers.posts import string
from annotate.readers.record import Record

NAME = "Bluesky Jetstream"
REPOST = "app.bsky.feed.repost"


def recognises(value: dict[str, Any]) -> bool:
    return "did" in value and ("commit" in value or "time_us" in value)


def records(value: dict[str, Any]) -> Iterator[Record]:
    commit = value.get("commit") or {}
    content, collection = commit.get("record"), commit.get("collection")
    if content and collection in (POST, REPOST):
        author = string(value["did"])
        uri = f"at://{author}/{collection}/{commit['rkey']}"
        if collection == POST:
            yield post(uri, author, content)
        else:
            time = claimed_time(content)
            yield Record(id=uri, text="", author=author, created_at=time, retweet_of=string(content["subject"]["uri"]))
