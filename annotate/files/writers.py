"""A table as JSON Lines, CSV or xlsx, in pieces."""

import csv
import io
from collections.abc import Callable, Generator, Iterable, Sequence
from datetime import datetime
from functools import partial
from itertools import chain
from tempfile import SpooledTemporaryFile, TemporaryDirectory, TemporaryFile
from typing import Any, NamedTuple

import orjson
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from annotate.bulk import chunks
from annotate.readers.formulas import guarded

PIECE_ROWS = 1000
PIECE_BYTES = 2**20
# Half of what `datasets` reads first.
LEADING_BYTES = 5 * 2**20
SHEET_ROWS = 1_048_576
LONGEST_EXACT_NUMBER = 10**15

Pieces = Generator[bytes]


class Table(NamedTuple):
    fields: Sequence[str]
    rows: Iterable[Sequence[Any]]


def json_lines(table: Table) -> Pieces:
    """`datasets` takes each column's type from the start of a file, so a row that shows one late is moved there."""
    pieces, untyped = chunks(table.rows, PIECE_ROWS), set(range(len(table.fields)))
    with SpooledTemporaryFile(PIECE_BYTES) as held:
        while untyped and (rows := next(pieces, None)):
            for column in sorted(untyped):
                telling = next((n for n, row in enumerate(rows) if row[column] not in (None, [])), None)
                if telling is not None and column in untyped:
                    untyped -= {other for other in untyped if rows[telling][other] not in (None, [])}
                    if held.tell() > LEADING_BYTES:
                        yield _as_json(table.fields, [rows.pop(telling)])
            held.write(_as_json(table.fields, rows))
        held.seek(0)
        yield from iter(partial(held.read, PIECE_BYTES), b"")
    for rows in pieces:
        yield _as_json(table.fields, rows)


def _as_json(fields: Sequence[str], rows: list[Sequence[Any]]) -> bytes:
    dump = partial(orjson.dumps, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_UTC_Z)
    piece = b"".join([dump(dict(zip(fields, row, strict=True))) for row in rows])
    # JSON allows these three as they are, but many readers of lines end a line at them.
    for separator in "\x85\u2028\u2029":
        piece = piece.replace(separator.encode(), b"\\u%04x" % ord(separator))
    return piece


def csv_lines(table: Table) -> Pieces:
    for rows in chunks(chain([table.fields], table.rows), PIECE_ROWS):
        text = io.StringIO(newline="")
        csv.writer(text).writerows(
            [guarded(value) if type(value) is str else _cell(value) for value in row] for row in rows
        )
        yield text.getvalue().encode()


def xlsx(table: Table) -> Pieces:
    """Rows past the most that a sheet holds go on to the next."""
    import xlsxwriter

    with TemporaryDirectory() as folder, TemporaryFile() as file:
        workbook = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        bold, as_text = workbook.add_format({"bold": True}), workbook.add_format({"num_format": "@"})

        def new_sheet() -> Any:
            sheet = workbook.add_worksheet()
            sheet.freeze_panes(1, 0)
            for column, name in enumerate(table.fields):
                # Text format keeps an id whole when someone edits its cell.
                is_id = name in ("id", "reply_to", "retweet_of", "quote_of")
                sheet.set_column(column, column, 80 if name == "text" else 21, as_text if is_id else None)
                sheet.write_string(0, column, name, bold)
            return sheet

        sheet, line = new_sheet(), 1
        for row in table.rows:
            if line == SHEET_ROWS:
                sheet, line = new_sheet(), 1
            for column, value in enumerate(row):
                if type(value) in (int, float) and abs(value) < LONGEST_EXACT_NUMBER:
                    sheet.write_number(line, column, value)
                elif written := str(_cell(value)):
                    sheet.write_string(line, column, written)
            line += 1
        workbook.close()
        file.seek(0)
        yield from iter(partial(file.read, PIECE_BYTES), b"")


def _cell(value: Any) -> Any:
    if value is None:
        return ""
    if isinstance(value, datetime):
        return value.isoformat().replace("+00:00", "Z")
    return orjson.dumps(value).decode() if isinstance(value, bool | list | dict) else value


class Format(NamedTuple):
    name: str
    content_type: str
    write: Callable[[Table], Pieces]


FORMATS = {
    "xlsx": Format("Excel", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", xlsx),
    "csv": Format("CSV", "text/csv; charset=utf-8", csv_lines),
    "jsonl": Format("JSON Lines", "application/jsonl", json_lines),
}


def attachment(pieces: Pieces, file_name: str) -> StreamingHttpResponse:
    """The name's ending says which format the pieces are in."""
    headers = {"Content-Disposition": content_disposition_header(True, file_name)}
    return StreamingHttpResponse(pieces, FORMATS[file_name.rpartition(".")[2]].content_type, headers=headers)
