"""From one file, packed or not, to the streams of text in it."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property, partial
from pathlib import PurePosixPath
from typing import IO, Any

import chardet

from annotate.readers import limits
from annotate.readers.record import FileError

GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
BLOCK = 2**20
FROM_FIRST_ACCENT = re.compile(rb"[\x80-\xff][^\r\n]*")
# What zipfile and gzip raise for a damaged file, an unknown compression method or a password.
DAMAGED = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)

Opener = Callable[[], AbstractContextManager[IO[bytes]]]


class Part:
    """A file, or one member of a zip, that can be read from its start any number of times."""

    def __init__(self, name: str, opener: Opener) -> None:
        self.name, self._opener = name, opener

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with self._opener() as stream:
            stream.seek(0)
            packed = stream.read(2) == GZIP
            stream.seek(0)
            yield io.BufferedReader(_Gunzipped(stream), BLOCK) if packed else stream

    def head(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read1(size) if isinstance(stream, io.BufferedReader) else stream.read(size)

    @cached_property
    def encoding(self) -> str:
        """Judged from the first line that is not ASCII, so that one bad byte later costs only its own row."""
        with self.open() as stream:
            while block := stream.read(BLOCK) + stream.readline(BLOCK):
                if not block.isascii() and (found := FROM_FIRST_ACCENT.search(block)):
                    return chardet.detect(found[0] + b"\n", include_encodings=ENCODINGS)["encoding"] or "utf-8"
        return "utf-8"

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        encoding = self.encoding
        with self.open() as stream:
            text = io.TextIOWrapper(stream, encoding, errors="surrogateescape", newline="")
            try:
                yield text
            finally:
                if not stream.closed:
                    text.detach()

    def lines(self) -> Iterator[str]:
        with self.text() as text:
            for number, line in enumerate(iter(partial(text.readline, limits.LINE_CHARACTERS + 1), ""), 1):
                if len(line) > limits.LINE_CHARACTERS:
                    raise FileError(f"Line {number:,} is longer than {limits.LINE_CHARACTERS:,} characters.")
                yield line


class _Gunzipped(io.RawIOBase):
    """Unpacks within the limits."""

    def __init__(self, packed: IO[bytes]) -> None:
        self.packed, self.unpacked = packed, gzip.GzipFile(fileobj=packed, mode="rb")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self.unpacked.read1(len(buffer))
        except EOFError:
            raise FileError("The gzip file is cut short. Download or pack it again.") from None
        check_unpacked(self.unpacked.tell(), self.packed.tell())
        buffer[: len(data)] = data
        return len(data)


def check_unpacked(unpacked: int, packed: int, most: int = limits.UNPACKED_BYTES) -> None:
    if unpacked > most:
        raise FileError(f"The file unpacks to more than {most // 2**30} GB. Split it.")
    if unpacked > max(limits.FREE_BYTES, packed * limits.PACKING_RATIO):
        raise FileError(f"The file unpacks to more than {limits.PACKING_RATIO} times its size. Unpack it first.")


def whole(file: IO[bytes], name: str) -> Part:
    return Part(name, lambda: nullcontext(file))


def members(archive: zipfile.ZipFile, wanted: Callable[[str], Any]) -> list[Part]:
    """The wanted files of a zip, leaving out the hidden ones that macOS adds."""
    chosen = [
        member
        for member in archive.infolist()
        if not member.is_dir() and not PurePosixPath(member.filename).name.startswith(".") and wanted(member.filename)
    ]
    if len(chosen) > limits.MEMBERS:
        raise FileError(f"The zip holds more than {limits.MEMBERS:,} files.")
    if any(member.header_offset < 0 for member in chosen):
        raise zipfile.BadZipFile("its list of files is damaged")
    check_unpacked(sum(member.file_size for member in chosen), sum(member.compress_size for member in chosen))
    try:
        # The rarer methods' errors share no class, and not every Python has their modules. So they are met here.
        for member in chosen:
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                with archive.open(member) as stream:
                    stream.seek(0, io.SEEK_END)
    except Exception as error:
        raise zipfile.BadZipFile(error) from error
    return [Part(member.filename, partial(archive.open, member)) for member in chosen]
