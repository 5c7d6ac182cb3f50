"""Which format each JSON value is in. Values are told apart one by one, since real files mix them."""

from collections.abc import Iterator, Mapping
from itertools import islice
from types import ModuleType
from typing import Any

from annotate.readers import (
    bluesky,
    data_frames,
    doccano,
    jetstream,
    label_studio,
    mastodon,
    mastodon_archive,
    snscrape,
    structured_sentiment,
    x_archive,
    x_v1,
    x_v2,
)
from annotate.readers.columns import names_text
from annotate.readers.containers import Part
from annotate.readers.json_values import values
from annotate.readers.record import Entry, FileError, Note, Rejection, Row, RowError
from annotate.readers.roles import ANSWERS

PLAIN = "JSON"
NETWORKS = (x_v1, x_v2, x_archive, snscrape, bluesky, jetstream, mastodon, mastodon_archive, structured_sentiment)
TOOLS = (label_studio, doccano)
# Keys under which a response holds its list of posts.
WRAPPERS = (
    *("statuses", "results", "tweets", "posts", "feed", "ancestors", "descendants"),
    *("data", "items", "records", "orderedItems"),
)
# What people add to a network's own JSON when they label it.
ADDED = ("target", "label", "sentiment", "annotator", "words")
NO_POST = "An entry that is no post, such as a deletion, a like or a count, was passed over."
HEAD_VALUES = 50
MALFORMED = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError)


class JsonFile:
    def __init__(self, part: Part, named: Mapping[str, str]) -> None:
        self.part, self._added = part, (*ADDED, *(key for key, role in named.items() if role in (*ADDED, ANSWERS)))
        head = [entry[1] for entry in islice(self._objects(), HEAD_VALUES) if not isinstance(entry, Rejection)]
        head = [value for value in head if isinstance(value, dict)]
        if head and all("tweet_count" in value and "start" in value for value in head):
            raise FileError("The file holds counts of tweets, and no tweets.")
        self.module = next(filter(None, map(_format_of, head)), None)
        self.format: str = self.module.NAME if self.module else PLAIN
        self.roles: dict[str, str] = {}
        if self.module is label_studio:
            try:
                key = label_studio.text_key(filter(label_studio.recognises, head))
            except MALFORMED:
                key = None
            self.roles = {key: "text"} if key else {}
        self.has_columns = self.module not in NETWORKS or any(map(self._has_added, head))

    def find_columns(self) -> bool:
        """Where only a sample was labelled, the first label may come late."""
        self.has_columns = any(self._has_added(entry[1]) for entry in self._objects())
        return self.has_columns

    def _has_added(self, value: Any) -> bool:
        return isinstance(value, dict) and not value.keys().isdisjoint(self._added)

    def entries(self) -> Iterator[Entry]:
        for entry in self._objects():
            if isinstance(entry, Rejection):
                yield entry
                continue
            line, value = entry
            try:
                yield from self._read(line, value)
            except RowError as error:
                yield Rejection(line, str(error))
            except MALFORMED as error:
                problem = f"it has no {error}" if isinstance(error, KeyError) else "a value is of the wrong kind"
                yield Rejection(line, f"The entry is not valid {self.format}: {problem}.")

    def _objects(self) -> Iterator[tuple[int, Any] | Rejection]:
        for entry in values(self.part):
            if isinstance(entry, Rejection):
                yield entry
            else:
                yield from ((entry[0], inner) for inner in _unwrapped(entry[1]))

    def _read(self, line: int, value: Any) -> list[Entry]:
        if not isinstance(value, dict):
            raise RowError("The entry is not a JSON object.")
        module = self.module and (self.module if self.module.recognises(value) else _format_of(value))
        if module in TOOLS:
            return list(module.rows(line, value, self.part.name))
        if not module:
            if self.module not in NETWORKS:
                return [Row(line, value)]
            if "text" in value:
                module = x_v2 if self.module is x_v2 and "id_str" not in value else x_v1
        found: list[Entry] = []
        added = {key: value[key] for key in self._added if key in value} if self.has_columns else {}
        for record in module.records(value) if module else ():
            record.line = line
            found.append(Row(line, added, post=record) if added else record)
        return found or [Note(line, NO_POST)]


def _format_of(value: dict[str, Any]) -> ModuleType | None:
    if not value.keys().isdisjoint(("reply_to", "retweet_of", "quote_of")):
        return None
    return next((module for module in (*TOOLS, *NETWORKS) if module.recognises(value)), None)


def _unwrapped(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or isinstance(value.get("text"), str) or x_v2.recognises(value):
        return [value]
    if rows := data_frames.rows_of(value):
        return rows
    lists = [value[key] for key in WRAPPERS if isinstance(value.get(key), list)]
    if not lists or "text" in value or any(isinstance(value[key], str) and names_text(key) for key in value):
        return [value]
    return [inner for members in lists for inner in members]
