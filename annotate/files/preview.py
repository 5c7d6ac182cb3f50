"""What an uploaded file would become, and the user's corrections to that."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any

from annotate.files.uploads import naming, opened
from annotate.labels import NAMES
from annotate.models import Import
from annotate.readers.meanings import MEANINGS, SKIP, TARGET, WORDS
from annotate.readers.reading import Reading, printable
from annotate.readers.record import Record, Rejection
from annotate.readers.roles import ANSWERS, CLOCK, CONTEXT, IGNORE, META, REPEATABLE
from annotate.readers.survey import Options, Question

SURVEYED_ROWS = 5000
SHOWN_ROWS = 6
SHOWN_COLUMNS = 150
SHOWN_LABELS = 40

ROLE_NAMES = {
    "text": "Text",
    "id": "Id",
    "author": "Author",
    "created_at": "Date and time",
    CLOCK: "Time of day",
    "lang": "Language",
    "reply_to": "Id that it replies to",
    "retweet_of": "Id that it retweets",
    "quote_of": "Id that it quotes",
    "target": "Target",
    "label": "Label",
    "annotator": "Annotator’s name",
    ANSWERS: "One annotator’s labels",
    "words": "Marked words",
    CONTEXT: "Only context?",
    META: "Keep as it is",
    IGNORE: "Leave out",
}
LABEL_NAMES = NAMES | {SKIP: "No label"}
SPAN_NAMES = NAMES | {WORDS: "Subjective words", TARGET: "The target", SKIP: "Skip"}
DATE_ORDERS = {"day": True, "month": False}


@dataclass(frozen=True)
class Preview:
    format: str
    questions: list[Question]
    # Each column's header, role and first values.
    columns: list[tuple[str, str, list[str]]]
    # Each label's spelling, count, meaning, and the meanings that it could have.
    labels: list[tuple[str, int, str, Mapping[str, str]]]
    # "" where the order has yet to be said, and None where no date has one.
    date_order: str | None
    rows: list[Record | Rejection]


def preview(source: Import) -> Preview:
    """A job that came back with a question found it somewhere in the file, so then all of it is surveyed."""
    with naming(source), opened(source) as file:
        reading = Reading(file, source.file_name, Options(**source.options), None if source.job_id else SURVEYED_ROWS)
        first = islice(reading, 0 if reading.questions else 1000)
        rows = list(islice((entry for entry in first if isinstance(entry, Record | Rejection)), SHOWN_ROWS))
    date_order = None
    if dated := [survey for survey in reading.surveys if survey.dates_have_order]:
        is_open = any(question.topic == "dates" for question in reading.questions)
        date_order = "" if is_open else "day" if dated[0].day_first else "month"
    return Preview(reading.format, reading.questions, _columns(reading), _labels(reading), date_order, rows)


def _columns(reading: Reading) -> list[tuple[str, str, list[str]]]:
    found: dict[str, tuple[str, str, list[str]]] = {}
    for survey in reading.surveys:
        for header, role in islice(survey.roles.items(), SHOWN_COLUMNS):
            if header == printable(header):
                values = (row.cells.get(header) for row in survey.sample)
                plain = (
                    printable(str(v)[:80]) for v in values if v not in (None, "") and not isinstance(v, dict | list)
                )
                found.setdefault(header, (header, role, list(dict.fromkeys(plain))[:3]))
    return list(found.values())


def _labels(reading: Reading) -> list[tuple[str, int, str, Mapping[str, str]]]:
    labels = sum((survey.labels for survey in reading.surveys), Counter[str]())
    spans = sum((survey.span_labels for survey in reading.surveys), Counter[str]())
    meanings = {key: meaning for survey in reading.surveys for key, meaning in survey.meanings.items()}
    shown = sorted(key for key, _ in (labels + spans).most_common(SHOWN_LABELS) if key == printable(key))
    return [
        (key, labels[key] + spans[key], meanings.get(key, ""), SPAN_NAMES if spans[key] else LABEL_NAMES)
        for key in shown
    ]


def correct(source: Import, form: Mapping[str, Any]) -> None:
    """Keep what the form changes from the preview that it showed. The rest goes on being guessed."""
    shown, before = preview(source), Options(**source.options)
    roles, meanings = dict(before.columns), dict(before.labels)
    changed = {
        header: role
        for place, (header, guess, _) in enumerate(shown.columns)
        if (role := form.get(f"column-{place}")) in ROLE_NAMES and role != guess
    }
    if ANSWERS in changed.values():  # Once one annotator's column is named, the others are no longer guessed.
        roles |= {header: guess for header, guess, _ in shown.columns if guess == ANSWERS}
    for header, role in changed.items():
        if role not in REPEATABLE:
            roles = {other: its_role for other, its_role in roles.items() if its_role != role}
        roles[header] = role
    for key, _, guess, _ in shown.labels:
        if (meaning := form.get(f"label-{key}")) in MEANINGS and meaning != guess:
            meanings[key] = meaning
    order = form.get("dates", "")
    day_first = DATE_ORDERS.get(order, before.day_first) if order != shown.date_order else before.day_first
    source.options = asdict(Options(roles, meanings, day_first))
    source.save(update_fields=["options"])
