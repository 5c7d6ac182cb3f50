"""What every reader yields: records, and in their place rejections and notes."""

from dataclasses import dataclass, field
from datetime import datetime
from hashlib import blake2b
from typing import Any, NamedTuple

from annotate.readers import limits

Span = tuple[int, int]

TWEET_FIELDS = ("id", "text", "author", "created_at", "lang", "reply_to", "retweet_of", "quote_of")
FIELDS = (*TWEET_FIELDS, "target", "label", "annotator", "words")


class FileError(Exception):
    """A file that cannot be read at all. The message is for the user."""


class RowError(ValueError):
    """One row that cannot be used. The message is for the user."""


class Answer(NamedTuple):
    """What one annotator said. Either the label or the words may be missing; so may the annotator's name."""

    annotator: str = ""
    label: str = ""
    words: list[Span] | None = None
    # Set only where one row holds answers about several targets.
    target: str = ""


@dataclass(slots=True)
class Record:
    """One row of a file: a tweet, and what the row says about it."""

    id: str = ""
    # None where the row names its tweet by id alone.
    text: str | None = None
    author: str = ""
    created_at: datetime | None = None
    lang: str = ""
    reply_to: str = ""
    retweet_of: str = ""
    quote_of: str = ""
    meta: dict[str, Any] = field(default_factory=dict)
    context: bool = False
    target: str = ""
    # Where the format itself says where the target is mentioned.
    mentions: list[Span] | None = None
    answers: list[Answer] = field(default_factory=list)
    # Other tweets that came inside this one.
    embedded: list[Record] = field(default_factory=list)
    notes: tuple[str, ...] = ()
    line: int = 0


class Rejection(NamedTuple):
    line: int
    reason: str
    content: str = ""


class Note(NamedTuple):
    """Something that was passed over and is no row, such as a deletion notice in a stream."""

    line: int
    message: str


class Annotation(NamedTuple):
    """One person's work in a labelling tool, in the tool's own words."""

    annotator: str
    choices: list[str]
    # Start, end, label, and the text that the tool says is there (None where it does not say).
    spans: list[tuple[int, int, str, str | None]]


class Row(NamedTuple):
    """A row whose columns have yet to be given a meaning."""

    line: int
    cells: dict[str, Any]
    annotations: tuple[Annotation, ...] = ()
    # A network's own post, to which the cells only add.
    post: Record | None = None


Entry = Record | Row | Rejection | Note


def completed(record: Record) -> Record:
    """The record with an id, once it is known to be fit for any database."""
    text = record.text or ""
    if len(text) > limits.TEXT_CHARACTERS:
        raise RowError(f"The text has {len(text):,} characters; the limit is {limits.TEXT_CHARACTERS:,}.")
    names = [record.id, record.author, record.lang, record.reply_to, record.retweet_of, record.quote_of, record.target]
    for answer in record.answers:
        names += (answer.annotator, answer.target)
    if record.text is not None:
        check_words(record, text)
    joined = "".join(names)
    if len(joined) > limits.NAME_CHARACTERS and max(map(len, names)) > limits.NAME_CHARACTERS:
        raise RowError(f"An id or a name has more than {limits.NAME_CHARACTERS} characters.")
    _check_characters(text + joined)
    if record.meta:
        _check_kept(record.meta, limits.NESTING)
    for inner in record.embedded:
        completed(inner)
    if not record.id:
        time = record.created_at.isoformat() if record.created_at else ""
        record.id = "h" + blake2b(f"{text}\0{record.author}\0{time}".encode(), digest_size=10).hexdigest()
    return record


def check_words(record: Record, text: str) -> None:
    for answer in record.answers:
        for start, end in answer.words or ():
            if not 0 <= start < end <= len(text):
                raise RowError(f"The marked words [{start}, {end}] are no span of the text's {len(text)} characters.")


def _check_characters(text: str) -> None:
    if "\0" in text:
        raise RowError("The row holds a NUL character.")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise RowError("The row holds half a character, or bytes in another encoding than the file's.") from None


def _check_kept(value: Any, depth: int) -> None:
    if depth < 0:
        raise RowError(f"A value is nested more than {limits.NESTING} levels deep.")
    members = [*value, *value.values()] if isinstance(value, dict) else value
    for member in members:
        if isinstance(member, str):
            if len(member) > limits.TEXT_CHARACTERS:
                raise RowError(f"A cell has {len(member):,} characters; the limit is {limits.TEXT_CHARACTERS:,}.")
            _check_characters(member)
        elif isinstance(member, dict | list):
            _check_kept(member, depth - 1)
        elif isinstance(member, int) and not -(2**63) <= member < 2**64:
            raise RowError("A number has too many digits. Write it as text.")
