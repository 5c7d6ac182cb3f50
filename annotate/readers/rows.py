"""A row of cells becomes a record, once the survey has said what its columns mean."""

import json
import unicodedata
from functools import lru_cache
from statistics import multimode
from typing import Any

from annotate.labels import ANSWERS as FIVE_ANSWERS
from annotate.readers.annotations import add_annotation
from annotate.readers.authors import handle_in
from annotate.readers.dates import UnknownZone, parse_time
from annotate.readers.ids import clean_id, looks_rounded
from annotate.readers.meanings import SKIP, is_blank, label_key
from annotate.readers.record import Answer, Record, Row, RowError, Span
from annotate.readers.roles import ANSWERS, CLOCK, CONTEXT, META
from annotate.readers.survey import Survey

DAMAGED_ID = "A spreadsheet damaged the id, so the tweet has one made from its text, author and time."
DAMAGED_LINK = "A spreadsheet damaged the id of a reply, retweet or quote, so that link was left out."
UNKNOWN_ZONE = "The time zone is not known, so the tweet has no time. What was written is kept with its other columns."
OUTVOTED = "The label counts as one more answer, and the annotators' outweigh it. To overrule them, adjudicate."
# Empty cells as programs write them. Other spellings, such as Nat and Nan, may be names.
NO_NAME = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None")
# What SemEval's download script writes for a deleted tweet.
NOT_DOWNLOADED = "Not Available"


def to_record(row: Row, survey: Survey) -> Record:
    record = row.post or Record()
    record.line = row.line
    labels: list[tuple[str, Any]] = []
    annotator, words = "", None
    for header, value in row.cells.items():
        if value is None or value == "":
            continue
        role = survey.roles.get(header, META)
        if role == META:
            record.meta[header] = value
        elif role in ("target", "author") and value in NO_NAME and not survey.is_export:
            continue
        elif role == "text":
            record.text = _plain(value, role)
        elif role in ("id", "reply_to", "retweet_of", "quote_of"):
            _set_id(record, role, value, survey.ids_rounded)
        elif role == "created_at":
            if CLOCK in survey.headers:
                value = f"{str(value).removesuffix(' 00:00:00')} {row.cells.get(survey.headers[CLOCK]) or ''}"
            _set_time(record, header, value, survey.day_first)
        elif role == "author":
            is_handle = type(value) is str and value.isidentifier()
            record.author = value if is_handle else handle_in(value) or _plain(value, role).strip()
        elif role == "lang":
            record.lang = "" if value == "NA" else _plain(value, role).strip()
        elif role == "target":
            record.target = _name(_plain(value, role))
        elif role == "annotator":
            annotator = _name(_plain(value, role))
        elif role in ("label", ANSWERS):
            labels.append((_name(header) if role == ANSWERS else "", value))
        elif role == "words":
            words = None if is_blank(value) else _spans(value)
        elif role == CONTEXT:
            record.context = str(value).lower() == "true"
    if not row.post and (not (text := (record.text or "").strip()) or text == NOT_DOWNLOADED):
        _do_without_text(record, survey)
    if record.retweet_of and survey.headers.get("quote_of", "quote_of") != "quote_of":
        record.quote_of = ""  # A scraper gives a retweet its original's quote.
    for name, value in labels:
        if label := _meaning(_plain(value, "label"), survey):
            record.answers.append(Answer(name or annotator, label))
    if len(record.answers) > 1 and _is_outvoted(record.answers):
        record.notes += (OUTVOTED,)
    if words is not None:
        record.answers.append(Answer(annotator, words=words))
    for annotation in row.annotations:
        add_annotation(record, annotation, survey.meanings)
    return record


def _is_outvoted(answers: list[Answer]) -> bool:
    """Whether the row's own label, which stands beside its annotators', is not the one most frequent answer."""
    most_frequent = multimode(answer.label for answer in answers)
    return any(not answer.annotator and [answer.label] != most_frequent for answer in answers)


def _do_without_text(record: Record, survey: Survey) -> None:
    """The row can only add to a tweet that the project has, unless it is a repost, or a picture that we exported."""
    if not record.id:
        raise RowError("The row has no text.")
    is_whole = "text" in survey.headers and (record.retweet_of or CONTEXT in survey.headers)
    record.text = (record.text or "") if is_whole else None


def _set_time(record: Record, header: str, value: Any, day_first: bool) -> None:
    try:
        record.created_at = None if is_blank(str(value)) else parse_time(value, day_first)
    except UnknownZone:
        record.meta[header] = value
        record.notes += (UNKNOWN_ZONE,)


def _set_id(record: Record, role: str, value: Any, column_rounded: bool) -> None:
    written = clean_id(value if isinstance(value, float) else _plain(value, role))
    if written is None or (column_rounded and looks_rounded(written)):
        record.notes += (DAMAGED_ID if role == "id" else DAMAGED_LINK,)
    elif role == "id" or written not in ("0", "-1"):
        setattr(record, role, written)


def _plain(value: Any, role: str) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, dict | list):
        raise RowError(f"The {role} is a list or an object, not one value.")
    return str(value)


@lru_cache(maxsize=1024)
def _name(written: str) -> str:
    return " ".join(unicodedata.normalize("NFC", written).split())


def _meaning(value: str, survey: Survey) -> str:
    key = label_key(value)
    meaning = survey.meanings.get(key)
    if not key or meaning == SKIP:
        return ""
    if meaning not in FIVE_ANSWERS:
        raise RowError(f"“{value.strip()[:40]}” is not a known label.")
    return meaning


def _spans(value: Any) -> list[Span] | None:
    try:
        pairs = json.loads(value) if isinstance(value, str) else value
        if pairs is None:
            return None
        if isinstance(pairs, list) and all(isinstance(pair, list) for pair in pairs):
            return sorted({(_offset(start), _offset(end)) for start, end in pairs})
    except ValueError, TypeError, RecursionError:
        pass
    raise RowError("The marked words are not a list such as [[0, 4], [9, 15]].")


def _offset(value: Any) -> int:
    return int(str(value).removesuffix(".0"))
