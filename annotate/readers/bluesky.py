"""Bluesky's post views, feeds and threads."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from annotate.readers.dates import parse_time
from annotate.readers.posts import embed, string
from annotate.readers.record import Record, RowError

NAME = "Bluesky"
POST = "app.bsky.feed.post"


def recognises(value: dict[str, Any]) -> bool:
    view = value.get("thread", value)
    view = view.get("post", view) if isinstance(view, dict) else None
    return isinstance(view, dict) and isinstance(_content(view), dict) and f"/{POST}/" in str(view.get("uri"))


def records(value: dict[str, Any]) -> Iterator[Record]:
    """A thread's parents and replies are posts in their own right; a feed item's parent is only context."""
    waiting = [value.get("thread", value)]
    while waiting:
        node = waiting.pop()
        waiting += [*reversed(node.get("replies") or ()), *filter(None, [node.get("parent")])]
        if record := _view(node.get("post", node)):
            if reposter := (node.get("reason") or {}).get("by"):
                record.meta["reposted_by"] = reposter.get("handle") or reposter["did"]
            thread = node.get("reply") or {}
            yield embed(record, others=tuple(_view(thread.get(key) or {}) for key in ("parent", "root")))


def post(uri: str, author: str, content: dict[str, Any]) -> Record:
    quoted = _quoted(content).get("uri", "")
    return Record(
        id=string(uri),
        text=string(content["text"]),
        author=string(author),
        created_at=claimed_time(content),
        lang=string((content.get("langs") or [""])[0]),
        reply_to=string(((content.get("reply") or {}).get("parent") or {}).get("uri")),
        quote_of=quoted if f"/{POST}/" in quoted else "",
    )


def claimed_time(content: dict[str, Any]) -> datetime | None:
    """The author's own program writes it, and some write the year 1."""
    try:
        return parse_time(content.get("createdAt") or content.get("created_at"))
    except RowError:
        return None


def _content(view: dict[str, Any]) -> Any:
    return view.get("record") or view.get("value")


def _quoted(holder: dict[str, Any]) -> dict[str, Any]:
    """A quote with media sits one level deeper. What is embedded may also be a list or a feed."""
    inner = (holder.get("embed") or {}).get("record") or {}
    return inner.get("record") or {} if "uri" not in inner else inner


def _view(view: dict[str, Any]) -> Record | None:
    """None for a post that is deleted or blocked, or for something that is no post."""
    if not _content(view) or f"/{POST}/" not in view["uri"]:
        return None
    author = view.get("author") or {}
    record = post(view["uri"], author.get("handle") or view["uri"].split("/")[2], _content(view))
    return embed(record, others=(_view(_quoted(view)),))
