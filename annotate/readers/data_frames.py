"""The shapes in which pandas writes a table as one JSON object."""

from typing import Any

from annotate.readers.columns import names_text
from annotate.readers.ids import is_own_number


def rows_of(value: dict[str, Any]) -> list[dict[str, Any]] | None:
    """None where the object is no such table."""
    columns, data = value.get("columns"), value.get("data")
    if isinstance(columns, list) and isinstance(data, list) and all(isinstance(cells, list) for cells in data):
        return [dict(zip(map(str, columns), cells, strict=False)) for cells in data]
    if not value or not all(isinstance(inner, dict) for inner in value.values()):
        return None
    first = next(iter(value.values()))
    if all(index.isdigit() for index in first) and any(map(names_text, value)):
        return [{column: cells.get(index) for column, cells in value.items()} for index in first]
    if all(index.isdigit() for index in value) and any(map(names_text, first)):
        return [row if is_own_number(index) else {"id": index} | row for index, row in value.items()]
    return None
