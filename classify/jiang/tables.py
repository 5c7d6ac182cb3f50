"""A table of results, to print beside a paper's."""

from typing import NamedTuple

Cell = str | float | None


class Table(NamedTuple):
    """A float is a share from 0 to 1, and prints as a percentage, except in a column whose name starts with "p "."""

    title: str
    columns: list[str]
    rows: list[list[Cell]]
    note: str = ""

    def markdown(self) -> str:
        lines = [self.columns, *([_shown(*pair) for pair in zip(self.columns, row, strict=True)] for row in self.rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * width for width in widths])
        grid = "\n".join("| " + " | ".join(map(str.ljust, line, widths, strict=True)) + " |" for line in lines)
        return "\n\n".join(filter(None, [self.title, grid, self.note]))


def _shown(column: str, cell: Cell) -> str:
    if cell is None or isinstance(cell, str):
        return cell or ""
    if column.startswith("p "):
        return "< 0.001" if cell < 0.001 else f"{cell:.3f}"
    return f"{100 * cell:.1f}"
