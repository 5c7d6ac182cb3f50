"""Mastodon's statuses, timelines and contexts."""

from collections.abc import Iterator
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from annotate.readers import limits
from annotate.readers.dates import parse_time
from annotate.readers.posts import embed, string
from annotate.readers.record import Record, RowError

NAME = "Mastodon"
# A status is known everywhere by its `uri`, but a reply names its parent by the id on one server. That id is kept
# under this name, and the import turns such links into global ones once both ends are there.
LOCAL_ID = "mastodon_id"


def recognises(value: dict[str, Any]) -> bool:
    return "content" in value and isinstance(value.get("account"), dict)


def records(value: dict[str, Any]) -> Iterator[Record]:
    yield _status(value)


def _status(value: dict[str, Any]) -> Record:
    quote = value.get("quote") or {}
    quoted = quote if "content" in quote else quote.get("quoted_status")
    record = Record(
        id=string(value.get("uri") or value["id"]),
        text=plain_text(value["content"] or "", bool(quoted)),
        author=string(value["account"].get("acct") or value["account"].get("username")),
        created_at=parse_time(value.get("created_at")),
        lang=string(value.get("language")),
        reply_to=string(value.get("in_reply_to_id")),
        quote_of=string(quote.get("quoted_status_id")),
        meta={LOCAL_ID: string(value["id"])},
    )
    if warning := value.get("spoiler_text"):
        record.meta["content_warning"] = warning
    original, inner = (_status(other) if other else None for other in (value.get("reblog"), quoted))
    if inner:
        record.quote_of = inner.id
    return embed(record, original=original, others=(inner,))


def plain_text(html: str, quotes: bool) -> str:
    if len(html) > 5 * limits.TEXT_CHARACTERS:
        raise RowError(f"The text has more than {limits.TEXT_CHARACTERS:,} characters.")
    tree = LexborHTMLParser(html)
    # Servers repeat a quote as a link, for readers that cannot show quotes.
    for node in tree.css(".quote-inline") if quotes else ():
        node.remove()
    for node in tree.css("br, p, li, blockquote"):
        node.insert_after("\n\n" if node.tag == "p" else "\n")
    return tree.text().strip()
