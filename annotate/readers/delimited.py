"""CSV and TSV, with any usual separator."""

import csv
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice

from annotate.readers.containers import Part
from annotate.readers.formulas import GUARD, unguarded
from annotate.readers.record import Entry
from annotate.readers.tables import HEAD_ROWS, Cells, Header, find_header, known_names, rows_under

SEPARATORS = {"\t": "TSV", ",": "CSV", ";": "CSV", "|": "CSV"}

# Longer than any cell that is accepted, and short enough to end the search for a closing quote soon.
csv.field_size_limit(max(csv.field_size_limit(), 2**20))


class Table:
    def __init__(self, part: Part, named: Iterable[str]) -> None:
        self.part, self.named = part, list(named)
        lines = list(islice(part.lines(), 10 * HEAD_ROWS))
        self.separator = max(SEPARATORS, key=lambda separator: self._fitness(lines, separator))
        head = list(islice(_grid(lines, self.separator), HEAD_ROWS))
        self.header: Header = find_header(head, self.named)
        self.format = SEPARATORS[self.separator] if len(self.header.names) > 1 else "CSV"
        later_names = [cell for line, cells in head if line == self.header.line for cell in cells[1:]]
        self.spaced = bool(later_names) and all(cell.startswith(" ") for cell in later_names)

    def _fitness(self, lines: list[str], separator: str) -> tuple[int, int]:
        """How many usual names the separator brings to light, then how many rows it cuts to the same width."""
        head = list(islice(_grid(lines, separator), HEAD_ROWS))
        widths = Counter(len(cells) for _, cells in head if len(cells) > 1)
        return known_names(head, self.named), max(widths.values(), default=0)

    def entries(self) -> Iterator[Entry]:
        width = len(self.header.names)
        return rows_under(self.header, _grid(self.part.lines(), self.separator, width, self.spaced))


def _grid(lines: Iterable[str], separator: str, width: int = 0, spaced: bool = False) -> Iterator[Cells]:
    """Each row with its first line's number. A quote that opens no well-formed cell is part of the text."""
    source = iter(lines)
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> str:
        taken.append(again.popleft() if again else next(source, ""))
        return taken[-1]

    def new_reader() -> Iterator[list[str]]:
        return csv.reader(iter(feed, ""), delimiter=separator, strict=True, skipinitialspace=spaced)

    reader, number, returns_are_text = new_reader(), 1, False
    held: list[str] = []
    while True:
        taken.clear()
        try:
            cells = next(reader)
            literal = len(taken) > 1 and _are_rows(taken, separator, width, cells)
        except StopIteration:
            yield from [(number, held)] if held else []
            return
        except csv.Error:
            literal = True
        if literal:
            again.extendleft(line for line in reversed(taken[1:]) if line)
            del taken[1:]
            cells, reader = taken[0].rstrip("\r\n").split(separator), new_reader()
        if width == 1 and len(cells) > 1:
            cells = [separator.join(cells)]
        if held:
            cells, held = [*held[:-1], held[-1] + "\r" + "".join(cells[:1]), *cells[1:]], []
        if returns_are_text and taken[-1].endswith("\r") and 0 < len(cells) < width:
            held = cells
            continue
        if len(taken) > 1 or ("'" in taken[0] and GUARD.search(taken[0])):
            cells = list(map(unguarded, cells))
        # Where lines end in a line feed, some writers leave a lone carriage return in a text unquoted.
        returns_are_text = returns_are_text or taken[-1].endswith("\n")
        yield number, cells
        number += len(taken)


def _are_rows(lines: list[str], separator: str, width: int, cells: list[str]) -> bool:
    """Whether a cell of several lines is really several rows, between two quotes that happen to pair up."""
    if separator == "\t":
        return width > 1 and all(line.count("\t") == width - 1 for line in lines if line.strip())
    return 0 < width < len(cells)
