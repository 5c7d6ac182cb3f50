"""One file, from its bytes to its records."""

import io
import reprlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO

from annotate.readers import limits
from annotate.readers.columns import names_text
from annotate.readers.containers import DAMAGED, whole
from annotate.readers.record import Entry, FileError, Note, Record, Rejection, Row, RowError, completed
from annotate.readers.rows import to_record
from annotate.readers.sources import Source, sources_in
from annotate.readers.survey import Options, Question, Survey

EXCERPT = 2000


class Reading:
    """Recognises a seekable file and surveys its tables. Iterate over it once `questions` is empty.

    With `most_rows`, only that many rows of each table are surveyed, which is enough for a preview.
    """

    def __init__(
        self, file: IO[bytes], name: str, options: Options | None = None, most_rows: int | None = None
    ) -> None:
        self._file, self.size = file, file.seek(0, io.SEEK_END)
        if self.size > limits.FILE_BYTES:
            raise FileError(f"The file is larger than {limits.FILE_BYTES // 2**30} GB. Split it.")
        options = options or Options()
        with unpacking():
            found = list(sources_in(whole(file, name), options.columns))
            self._skipped = [str(error) for error in found if isinstance(error, FileError)]
            self._sources = [(each, _survey(each, options, most_rows)) for each in found if isinstance(each, Source)]
        if not self._sources:
            raise FileError(self._skipped[0] if self._skipped else "The file holds no tweets.")
        if any(_names_its_text(survey) for _, survey in self._sources):
            self._skipped += [
                f"{s.name}: No column is named as text." for s, v in self._sources if not _names_its_text(v)
            ]
            self._sources = [pair for pair in self._sources if _names_its_text(pair[1])]
        self.surveys = [survey for _, survey in self._sources if survey]
        self.headers = list(dict.fromkeys(header for survey in self.surveys for header in survey.roles))
        self.format = ", ".join(dict.fromkeys(source.format for source, _ in self._sources))
        self.questions: list[Question] = list({q.text: q for survey in self.surveys for q in survey.questions}.values())
        # The member or sheet that is being read, where there are several.
        self.place = ""

    @property
    def position(self) -> int:
        return self._file.tell()

    def __iter__(self) -> Iterator[Record | Rejection | Note]:
        for reason in self._skipped:
            yield Note(0, f"Passed over {reason}")
        with unpacking():
            for source, survey in self._sources:
                self.place = source.name if len(self._sources) > 1 else ""
                for entry in source.entries():
                    yield _checked(entry, survey)
        for message in dict.fromkeys(message for survey in self.surveys for message in survey.notes()):
            yield Note(0, message)


def read(path: Path | str, options: Options | None = None) -> Iterator[Record | Rejection | Note]:
    """Every row of a file. Raises FileError if it cannot be read, or not without an answer."""
    with Path(path).open("rb") as file:
        reading = Reading(file, Path(path).name, options)
        refuse_questions(reading)
        yield from reading


def refuse_questions(reading: Reading) -> None:
    if reading.questions:
        raise FileError(" ".join(f"{question.text} Say so with {question.option}." for question in reading.questions))


def _survey(source: Source, options: Options, most_rows: int | None) -> Survey | None:
    if source.has_columns or (most_rows is None and source.find_columns()):
        return Survey(lambda: islice(source.entries(), most_rows), options, source.roles)
    return None


def _names_its_text(survey: Survey | None) -> bool:
    """Beside a sheet of tweets, a codebook's longest column is not to be taken for more of them."""
    if not survey or (survey.sample and (survey.sample[0].post or survey.sample[0].annotations)):
        return True
    return survey.text_given or any(map(names_text, survey.roles))


def _checked(entry: Entry, survey: Survey | None) -> Record | Rejection | Note:
    try:
        if isinstance(entry, Row):
            if survey is None:
                raise RowError("The entry is in another format than the rest of the file.")
            return completed(to_record(entry, survey))
        if isinstance(entry, Record):
            return completed(entry)
    except RowError as error:
        content = _shown(entry) if isinstance(entry, Row) else getattr(entry, "text", "")
        entry = Rejection(entry.line, str(error), content or "")
    if isinstance(entry, Rejection):
        return Rejection(entry.line, printable(entry.reason), printable(entry.content[:EXCERPT].strip()))
    return entry


def _shown(row: Row) -> str:
    return " | ".join(cell if isinstance(cell, str) else reprlib.repr(cell) for cell in row.cells.values())


def printable(text: str) -> str:
    """Text from a bad row, made fit to store and show."""
    return text.encode(errors="backslashreplace").decode().replace("\0", "\\0")


@contextmanager
def unpacking() -> Iterator[None]:
    try:
        yield
    except DAMAGED as error:
        raise FileError(f"The file cannot be unpacked: {error}.") from None
    except UnicodeDecodeError:
        raise FileError("The file's UTF-16 is damaged or cut short. Save it again as UTF-8.") from None
