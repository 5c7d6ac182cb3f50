"""What a table's columns and labels mean, and what has to be asked before it can be read."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple

from annotate.readers import limits
from annotate.readers.columns import ANSWERS, guess_roles
from annotate.readers.dates import day_first_in
from annotate.readers.ids import clean_id, is_long, looks_rounded
from annotate.readers.meanings import label_key, meanings_of, needing_answers
from annotate.readers.record import Entry, FileError, Row

SAMPLE_ROWS = 200
MOST_LABELS = 200
SHOWN = 12


@dataclass(frozen=True)
class Options:
    """What the user has said: each header's role, each label's meaning, and the order of day and month."""

    columns: Mapping[str, str] = field(default_factory=dict)
    labels: Mapping[str, str] = field(default_factory=dict)
    day_first: bool | None = None


class Question(NamedTuple):
    topic: str
    text: str
    # The command-line option that settles it.
    option: str


class Survey:
    """One pass over a table's rows. Every row counts, since the 31/01 that settles the dates may be the last."""

    def __init__(self, entries: Iterable[Entry], options: Options, fixed: Mapping[str, str]) -> None:
        rows = (entry for entry in entries if isinstance(entry, Row))
        self.sample = list(islice(rows, SAMPLE_ROWS))
        self.labels: Counter[str] = Counter()
        self.span_labels: Counter[str] = Counter()
        # The first value that allows only day first, only month first, or both.
        self._dates: dict[frozenset[bool], str] = {}
        self._rounded: set[str] = set()
        self._exact_ids = self._annotated = False
        overruled = set(options.columns.values())
        self._given = {header: role for header, role in fixed.items() if role not in overruled} | {**options.columns}
        self._guess()
        self.text_given = "text" in self.headers and "text" in self._given.values()
        for row in chain(self.sample[:], rows):
            self._count(row)
        self.meanings = meanings_of(self.labels, options.labels)
        self.ids_rounded = len(self._rounded) > 1 and not self._exact_ids
        only_day_first, only_month_first = (frozenset({first}) in self._dates for first in (True, False))
        self.day_first = only_day_first if options.day_first is None else options.day_first
        self.dates_have_order = bool(self._dates)
        self.questions = list(self._ask(options.day_first is None and only_day_first == only_month_first))

    def _guess(self) -> None:
        self.roles, self._text_candidates = guess_roles(self.sample, self._given)
        if len(self.roles) > limits.COLUMNS:
            raise FileError(f"The file has more than {limits.COLUMNS:,} columns.")
        self.headers = {role: header for header, role in self.roles.items()}
        self.label_headers = [header for header, role in self.roles.items() if role in ("label", ANSWERS)]

    def _count(self, row: Row) -> None:
        cells = row.cells
        if not self.roles.keys() >= cells.keys():
            self.sample.append(row)
            self._guess()
        for header in self.label_headers:
            _tally(self.labels, cells.get(header))
        for annotation in row.annotations:
            self._annotated = True
            for choice in annotation.choices:
                _tally(self.labels, choice)
            for span in annotation.spans:
                _tally(self.span_labels, span[2])
        if orders := day_first_in(time := cells.get(self.headers.get("created_at", ""))):
            self._dates.setdefault(frozenset(orders), f"“{time}” on line {row.line}")
        if not self._exact_ids and is_long(written := clean_id(cells.get(self.headers.get("id", ""))) or ""):
            self._exact_ids = not looks_rounded(written)
            if len(self._rounded) < 2:
                self._rounded.add(written)

    def _ask(self, order_unknown: bool) -> Iterable[Question]:
        has_answers = self.label_headers or "words" in self.headers
        labels_for_known_ids = "id" in self.headers and has_answers and not self._text_candidates
        if self.sample and "text" not in self.headers and not labels_for_known_ids and not self.sample[0].post:
            choices = self._text_candidates or list(self.roles)
            problem = "Several columns could hold the text" if self._text_candidates else "No column looks like text"
            yield Question("text", f"{problem}: {_listed(choices)}. Which holds the tweets?", "--column text=HEADER")
        if unknown := needing_answers(self.labels, self.meanings, words_too=not self._annotated):
            option = " ".join(f"--label {_quoted(key)}=LABEL" for key in unknown[:SHOWN])
            hint = "(LABEL is positive, neutral, negative, not_about_target, cannot_tell or skip)"
            yield Question("labels", f"What do the labels {_listed(unknown)} mean?", f"{option} {hint}")
        if order_unknown and self._dates:
            examples = " and ".join(self._dates.values())
            text = f"Does the day or the month come first in {examples}?"
            yield Question("dates", text, "--dates day-first or --dates month-first")


def _tally(seen: Counter[str], value: object) -> None:
    if (key := label_key(value)) and (key in seen or len(seen) < MOST_LABELS):
        seen[key] += 1


def _listed(values: list[str]) -> str:
    return ", ".join(f"“{value[:40]}”" for value in values[:SHOWN]) + (" and more" if len(values) > SHOWN else "")


def _quoted(key: str) -> str:
    return f'"{key[:40]}"' if " " in key else key[:40]
