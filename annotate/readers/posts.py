"""What the formats of all networks share."""

import re
from typing import Any

from annotate.readers.ids import clean_id
from annotate.readers.record import Record

ESCAPED = re.compile("&(amp|lt|gt);")
MONGO_TYPES = {"$numberLong", "$numberInt", "$date"}
CHARACTERS = {"amp": "&", "lt": "<", "gt": ">"}


def unescaped(text: str) -> str:
    """X escapes these three and no others, so `&copy;` in a tweet is what its author typed."""
    return ESCAPED.sub(lambda found: CHARACTERS[found[1]], text)


def string(value: Any) -> str:
    """A number that has lost digits on its way through a data frame is no id."""
    if isinstance(value, float):
        return clean_id(value) or ""
    if isinstance(value, dict) and len(value) == 1 and value.keys() <= MONGO_TYPES:
        return string(*value.values())
    return "" if value is None else str(value)


def embed(record: Record, *, original: Record | None = None, others: tuple[Record | None, ...] = ()) -> Record:
    """A retweet takes the whole text of its original, and is no reply or quote even where the original is."""
    for inner in filter(None, (original, *others)):
        record.embedded += [inner, *inner.embedded]
        inner.embedded = []
    if original:
        record.retweet_of, record.text = original.id, original.text
    if record.retweet_of:
        record.reply_to = record.quote_of = ""
    return record
