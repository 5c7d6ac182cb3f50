"""What a table's columns and labels mean, and what has to be asked before it can be read."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple

from annotate.labels import ANSWERS as FIVE_ANSWERS
from annotate.readers import limits
from annotate.readers.columns import are_predictions, guess_roles, is_export, named_roles, values_in
from annotate.readers.dates import day_first_in
from annotate.readers.ids import clean_id, is_long, looks_rounded
from annotate.readers.label_columns import look_like_labels
from annotate.readers.meanings import NUMBER, is_blank, label_key, meanings_of, needing_answers
from annotate.readers.record import Entry, FileError, Row
from annotate.readers.roles import ANSWERS, META

SAMPLE_ROWS, SAMPLE_VALUES = 200, 20
MOST_LABELS = 200
SHOWN = 12
UNREAD_COLUMN = (
    "“{}” seems to hold labels, but was kept as an ordinary column. If they are people's, undo the import, and "
    "name each annotator's column in the preview or with --column answers=HEADER."
)
NO_LABEL_COLUMN = "No column was read as labels. Name one with --column label=HEADER."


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
    """Every row of a table counts, since the 31/01 that settles the dates may be the last."""

    def __init__(self, entries: Callable[[], Iterable[Entry]], options: Options, fixed: Mapping[str, str]) -> None:
        overruled = set(options.columns.values())
        self._given = {header: role for header, role in fixed.items() if role not in overruled} | {**options.columns}
        self._own_labels = {label_key(value) for value, meaning in options.labels.items() if meaning in FIVE_ANSWERS}
        rows = _rows(entries())
        self.sample = list(islice(rows, SAMPLE_ROWS))
        first_guess, sampled = self._guess(), len(self.sample)
        self._count(chain(self.sample[:], self._sampling_sparse_columns(rows)))
        if len(self.sample) > sampled and self._guess() != first_guess:
            self._count(_rows(entries()))
        self.text_given = "text" in self.headers and "text" in self._given.values()
        self.is_export = is_export(self.roles)
        self.meanings = meanings_of(self.labels, options.labels)
        self.ids_rounded = len(self._rounded) > 1 and not self._exact_ids
        only_day_first, only_month_first = (frozenset({first}) in self._dates for first in (True, False))
        self.day_first = only_day_first if options.day_first is None else options.day_first
        self.dates_have_order = bool(self._dates)
        self.questions = list(self._ask(options.day_first is None and only_day_first == only_month_first))

    def notes(self) -> Iterator[str]:
        """Labels that the import would pass over without a word."""
        if are_predictions(self.roles):
            return
        named = named_roles(self.roles, self._given)
        for header, values in values_in(self.sample).items():
            if self.roles[header] == META and header not in named and look_like_labels(list(map(label_key, values))):
                yield UNREAD_COLUMN.format(header[:40])
        if self._own_labels and not self.label_headers and not self._annotated:
            yield NO_LABEL_COLUMN

    def _guess(self) -> dict[str, str]:
        """Returns the columns that are more than kept."""
        own_words = {key for key in self._own_labels if not NUMBER.fullmatch(key)}  # Any count could hold the numbers.
        self.roles, self._text_candidates = guess_roles(self.sample, self._given, own_words)
        _check_width(self.roles)
        self.headers = {role: header for header, role in self.roles.items()}
        self.label_headers = [header for header, role in self.roles.items() if role in ("label", ANSWERS)]
        return {header: role for header, role in self.roles.items() if role != META}

    def _sampling_sparse_columns(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Adds their cells to the sample, since a second annotator may have labelled only the end of a sheet."""
        counts = {header: len(values) for header, values in values_in(self.sample).items()}
        sparse = {header for header, count in counts.items() if count < SAMPLE_VALUES}
        for row in rows:
            cells, shown = row.cells, {}
            if not counts.keys() >= cells.keys():
                shown = {header: None for header in cells if header not in counts}
                counts |= dict.fromkeys(shown, 0)
                sparse |= shown.keys()
                _check_width(counts)
            for header in [header for header in sparse & cells.keys() if not is_blank(cells[header])]:
                shown[header] = cells[header]
                counts[header] += 1
                if counts[header] == SAMPLE_VALUES:
                    sparse.remove(header)
            if shown:
                self.sample.append(Row(row.line, shown))
            yield row

    def _count(self, rows: Iterable[Row]) -> None:
        self.labels: Counter[str] = Counter()
        self.span_labels: Counter[str] = Counter()
        # The first value that allows only day first, only month first, or both.
        self._dates: dict[frozenset[bool], str] = {}
        self._rounded: set[str] = set()
        self._exact_ids = self._annotated = False
        for row in rows:
            self._count_row(row)

    def _count_row(self, row: Row) -> None:
        cells = row.cells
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
            if are_predictions(self.roles):
                raise FileError("The file holds a model's predictions without their texts, so it has nothing to add.")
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


def _rows(entries: Iterable[Entry]) -> Iterator[Row]:
    return (entry for entry in entries if isinstance(entry, Row))


def _check_width(headers: Sized) -> None:
    if len(headers) > limits.COLUMNS:
        raise FileError(f"The file has more than {limits.COLUMNS:,} columns.")


def _tally(seen: Counter[str], value: object) -> None:
    if (key := label_key(value)) and (key in seen or len(seen) < MOST_LABELS):
        seen[key] += 1


def _listed(values: list[str]) -> str:
    return ", ".join(f"“{value[:40]}”" for value in values[:SHOWN]) + (" and more" if len(values) > SHOWN else "")


def _quoted(key: str) -> str:
    return f'"{key[:40]}"' if " " in key else key[:40]
