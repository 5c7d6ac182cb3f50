"""From a grid of cells to rows: finds the header below any title, or does without one."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from annotate.readers import limits
from annotate.readers.columns import KNOWN, name_key
from annotate.readers.dates import MONTHS
from annotate.readers.label_columns import is_label, is_label_word, mostly
from annotate.readers.record import FileError, Rejection, Row
from annotate.readers.roles import META

HEAD_ROWS = 40
DATA = re.compile(r"\d{4,}.*|-\d|.{61,}|.*[.!?…] .* .*|(\S+ ){5}.*|[@#]\w+ .*", re.DOTALL)
ID = re.compile(r"[\d.,E+]{4,}")
NO_HEADER = "The file has no header. If it holds one tweet a line, add a first line that reads: text"
SENTIMENT140 = ("label", "id", "created_at", META, "author", "text")

Cells = tuple[int, list[Any]]


class Header(NamedTuple):
    # Rows on this line and above are not data; 0 where the table has no header.
    line: int
    names: list[str]
    # What the position of a column says about it, where nothing else does.
    roles: Mapping[str, str] = {}


def known_names(head: Sequence[Cells], named: Iterable[str]) -> int:
    return max(_scores(head, named).values(), default=0)


def _scores(head: Sequence[Cells], named: Iterable[str]) -> dict[int, int]:
    known = KNOWN | {name_key(name) for name in named}
    return {line: len({name_key(str(cell)[:200]) for cell in cells[: limits.COLUMNS]} & known) for line, cells in head}


def find_header(head: Sequence[Cells], named: Iterable[str]) -> Header:
    """The row with most of the usual names; failing that the first full row, unless it reads as data."""
    rows = [(line, [str(cell).strip() for cell in cells]) for line, cells in head]
    rows = [(line, cells) for line, cells in rows if any(cells)]
    if not rows:
        raise FileError("The file is empty.")
    if max(len(cells) for _, cells in rows) > limits.COLUMNS:
        raise FileError(f"The file has more than {limits.COLUMNS:,} columns.")
    score = _scores(rows, named)
    line, cells = max(rows, key=lambda row: score[row[0]])
    alone = len(cells) == 1 and score[line] == 1 and line == rows[0][0] and name_key(cells[0]) != "tweets"
    if score[line] < 2 and not alone:
        filled = {line: sum(map(bool, cells)) for line, cells in rows}
        usual = Counter(filled.values()).most_common(1)[0][0]
        full = [row for row in rows if filled[row[0]] >= min(usual, 3)]
        line, cells = next((row for row in full[:3] if score[row[0]] and not _is_data(row[1])), full[0])
        if not score[line] and usual == 1 and len(" ".join(cells).split()) > 2:
            raise FileError(NO_HEADER)
        if _is_data(cells):
            return _without_header(line, [cells for _, cells in full])
    return Header(line, _distinct(cells))


def _is_data(cells: list[str]) -> bool:
    return any(DATA.fullmatch(cell) or is_label_word(cell) for cell in cells)


def _without_header(line: int, rows: list[list[str]]) -> Header:
    """SemEval's files have an id, perhaps a topic, a label and the text. Sentiment140's start with the label."""
    width = max(place for cells in rows for place, cell in enumerate(cells, 1) if cell)
    if width == 1:
        raise FileError(NO_HEADER)
    names = _distinct([""] * width)
    return Header(line - 1, names, dict(zip(names, _layout(rows), strict=False)))


def _layout(rows: list[list[str]]) -> tuple[str, ...]:
    if all(len(cells) == len(SENTIMENT140) and _is_sentiment140(*cells[:3]) for cells in rows):
        return SENTIMENT140
    numbered = [cells for cells in rows if len(cells) >= 3 and (cells[0].isdigit() or ID.fullmatch(cells[0]))]
    if len(numbered) <= len(rows) / 2:
        return ()
    # Short numbers count the rows, anew in each file, so they name no tweet.
    has_ids = sum(bool(ID.fullmatch(cells[0])) for cells in numbered) > len(rows) / 2
    first, columns = "id" if has_ids else META, list(zip_longest(*numbered, fillvalue=""))
    longest = max(range(1, len(columns)), key=lambda place: sum(map(len, columns[place])))
    if longest > 1 and mostly(columns[longest - 1], is_label if has_ids else is_label_word):
        if longest == 2:
            return first, "label", "text"
        if longest == 3 and (has_ids or len(set(columns[1])) <= len(numbered) * 3 / 4):  # Else they may be authors.
            return first, "target", "label", "text"
    return ("id",) if has_ids else ()


def _is_sentiment140(label: str, post_id: str, time: str) -> bool:
    return is_label(label) and post_id.isdigit() and time[4:7] in MONTHS


def _distinct(cells: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for place, cell in enumerate(cells, 1):
        name = cell[: limits.NAME_CHARACTERS] or f"column {place}"
        names[f"{name} ({place})" if name in names else name] = None
    return list(names)


def rows_under(header: Header, grid: Iterable[Cells]) -> Iterator[Row | Rejection]:
    names, width = header.names, len(header.names)
    for line, cells in grid:
        if line <= header.line or cells == names or (not (cells and str(cells[0]).strip()) and _is_empty(cells)):
            continue
        if len(cells) < width:
            cells += [""] * (width - len(cells))
        if len(cells) > width and not _is_empty(cells[width:]):
            reason = f"The row has {len(cells)} cells for {width} columns. Put quotes around text with a separator."
            yield Rejection(line, reason, " | ".join(map(str, cells)))
        else:
            yield Row(line, dict(zip(names, cells, strict=False)))


def _is_empty(cells: list[Any]) -> bool:
    return not any(str(cell).strip() for cell in cells)
