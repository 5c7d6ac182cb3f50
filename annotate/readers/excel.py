"""Excel and OpenDocument workbooks."""

import re
import zipfile
from collections.abc import Iterator
from datetime import date, time, timedelta
from typing import IO, Any

from python_calamine import CalamineError, CalamineWorkbook

from annotate.readers import limits
from annotate.readers.containers import BLOCK, check_unpacked
from annotate.readers.ids import KEPT_DIGITS
from annotate.readers.record import FileError
from annotate.readers.tables import Cells

OLD_EXCEL = b"\xd0\xcf\x11\xe0"
MAIN_MEMBERS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
COLUMN, ROW = re.compile(rb' r="([A-Z]+)\d'), re.compile(rb'row r="(\d{1,12})"')


def check_size(archive: zipfile.ZipFile) -> None:
    """calamine makes room for the whole rectangle that a sheet's cells span, however few of them are filled."""
    members = archive.infolist()
    check_unpacked(sum(m.file_size for m in members), sum(m.compress_size for m in members), limits.WORKBOOK_BYTES)
    for member in members:
        if member.filename.startswith("xl/worksheets/"):
            letters, height = {b"A"}, 1
            with archive.open(member) as stream:
                while block := stream.read(BLOCK):
                    letters.update(COLUMN.findall(block))
                    height = max(height, *map(int, ROW.findall(block)), 1)
            width = max(sum((code - 64) * 26**place for place, code in enumerate(name[::-1])) for name in letters)
            if width * height > limits.SHEET_CELLS:
                raise FileError(f"A sheet spans more than {limits.SHEET_CELLS:,} cells. Save it as CSV.")


def sheets(file: IO[bytes]) -> Iterator[tuple[str, Any]]:
    try:
        workbook = CalamineWorkbook.from_filelike(file)
        for name in workbook.sheet_names:
            yield name, workbook.get_sheet_by_name(name, load_merged_cells=False)
    except CalamineError as error:
        raise FileError(f"The workbook cannot be opened: {error}.") from None


def grid(sheet: Any) -> Iterator[Cells]:
    for line, cells in enumerate(sheet.iter_rows() if sheet.height else (), 1):
        yield line, [cell if isinstance(cell, str) else _value(cell) for cell in cells]


def _value(cell: Any) -> Any:
    """Every number is a float. A long one stays so, which marks it as damaged if it is an id."""
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() and abs(cell) < 10**KEPT_DIGITS else cell
    return str(cell) if isinstance(cell, date | time | timedelta) else cell
