"""Recognises a file by its content, and finds the tables and streams of posts in it."""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import IO, Any

from annotate.readers import dong, excel, label_studio, limits, mpqa, twarc_csv, x_archive
from annotate.readers.containers import ZIP, Part, members
from annotate.readers.delimited import Table
from annotate.readers.json_formats import JsonFile
from annotate.readers.json_values import ASSIGNMENT, is_json
from annotate.readers.record import Entry, FileError, Record
from annotate.readers.tables import HEAD_ROWS, Header, find_header, rows_under

HEAD_CHARACTERS = 100_000


@dataclass
class Source:
    """A file, a member of a zip or a sheet of a workbook."""

    name: str
    format: str
    entries: Callable[[], Iterator[Entry]]
    has_columns: bool = False
    # The roles of columns that the format itself settles.
    roles: Mapping[str, str] = field(default_factory=dict)
    # Looks through all of a file whose start shows no columns.
    find_columns: Callable[[], bool] = lambda: False


def sources_in(part: Part, named: Mapping[str, str], *, inside_zip: bool = False) -> Iterator[Source | FileError]:
    """An error stands in for each member or sheet that cannot be read, since a zip often holds a README too."""
    if mpqa.recognises(part):
        yield Source(part.name, mpqa.NAME, partial(mpqa.entries, part))
        return
    magic = part.head(4)
    if magic not in (ZIP, excel.OLD_EXCEL):
        yield _text_source(part, named)
        return
    file = _seekable(part)
    archive = zipfile.ZipFile(file) if magic == ZIP else None
    if not archive or excel.MAIN_MEMBERS & set(archive.namelist()):
        if archive:
            excel.check_size(archive)
        file.seek(0)
        for name, sheet in excel.sheets(file):
            yield _attempt(name, partial(_sheet, name, sheet, named))
    elif inside_zip:
        raise FileError("A zip inside a zip is not opened. Unpack the outer one.")
    elif x_archive.is_archive(archive):
        account = x_archive.Account(archive)
        for member in members(archive, x_archive.TWEETS):
            yield Source(member.name, x_archive.NAME, partial(_archived, member, account))
    else:
        for member in members(archive, bool):
            try:
                yield from sources_in(member, named, inside_zip=True)
            except FileError as error:
                yield FileError(f"{member.name}: {error}")


def _attempt(name: str, source: Callable[[], Source]) -> Source | FileError:
    try:
        return source()
    except FileError as error:
        return FileError(f"{name}: {error}")


def _seekable(part: Part) -> IO[bytes]:
    """The file itself, or for a workbook that was packed once more, a copy in memory."""
    with part.open() as stream:
        if not isinstance(stream, zipfile.ZipExtFile) and stream.seekable():
            return stream
        content = stream.read(limits.REPACKED_BYTES + 1)
    if len(content) > limits.REPACKED_BYTES:
        raise FileError("The file is packed twice. Unpack it first.")
    return io.BytesIO(content)


def _text_source(part: Part, named: Mapping[str, str]) -> Source:
    with part.text() as text:
        head = text.read(HEAD_CHARACTERS)
    if head.startswith(("%PDF", "<?xml", "<!DOCTYPE", "<html")) or head[:200].count("\0") > 3:
        raise FileError("This is not a file of tweets. Towards reads CSV, TSV, Excel and JSON, zipped or not.")
    if (assigned := ASSIGNMENT.match(head)) and assigned[2] not in (None, "tweet", "tweets"):
        raise FileError("This part of an X archive holds no tweets. Use tweets.js, or the whole zip.")
    if is_json(head):
        file = JsonFile(part, named)
        return Source(part.name, file.format, file.entries, file.has_columns, file.roles, file.find_columns)
    if dong.recognises(head):
        return Source(part.name, dong.NAME, lambda: dong.entries(part.lines()))
    table = Table(part, named)
    return _table(part.name, table.format, table.header, table.entries)


def _sheet(name: str, sheet: Any, named: Iterable[str]) -> Source:
    header = find_header(list(islice(excel.grid(sheet), HEAD_ROWS)), named)
    return _table(name, "Excel", header, lambda: rows_under(header, excel.grid(sheet)))


def _table(name: str, format: str, header: Header, entries: Callable[[], Iterator[Entry]]) -> Source:
    if twarc_csv.recognises(header.names):
        return Source(name, twarc_csv.NAME, lambda: map(twarc_csv.converted, entries()), True)
    if label_studio.is_flat(header.names):
        return Source(name, label_studio.NAME, lambda: map(label_studio.flattened, entries()), True)
    return Source(name, format, entries, True, header.roles)


def _archived(part: Part, account: x_archive.Account) -> Iterator[Entry]:
    for entry in JsonFile(part, {}).entries():
        if isinstance(entry, Record):
            account.complete(entry)
        yield entry
