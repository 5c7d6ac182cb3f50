"""The MPQA 2.0 archive: one record a sentence, whose marked words are its subjective expressions."""

import re
import tarfile
from collections import defaultdict
from collections.abc import Iterator

from annotate.readers.containers import Part
from annotate.readers.record import Answer, FileError, Record, Rejection, Span

NAME = "MPQA 2.0"
# The corpus unpacks to about 15 MB, and is held in memory because an archive's members come in any order.
MOST_BYTES = 200 * 2**20
MEMBER = re.compile(
    r"(?:.*/)?(?:docs/(?P<text>[^/]+/[^/.][^/]*)"
    r"|man_anns/(?P<marks>[^/]+/[^/]+)/gateman\.mpqa\.lre\.2\.0"
    r"|man_anns/(?P<sentences>[^/]+/[^/]+)/gatesentences\.mpqa\.2\.0"
    r"|(?P<list>doclist\.mpqaOriginalSubset))"
)
ANNOTATION = re.compile(rb"^\d+\t(\d{1,9}),(\d{1,9})\t\w+\tGATE_(\S+)(.*)", re.MULTILINE)
SUBJECTIVE = (b"direct-subjective", b"expressive-subjectivity")
LEFT_OUT = re.compile(rb'\s(?:intensity="low"|implicit="true")')
ORIGINAL, LATER = "original", "later"


def recognises(part: Part) -> bool:
    return part.head(262)[257:] == b"ustar"


def entries(part: Part) -> Iterator[Record | Rejection]:
    files = _files(part)
    if not files["sentences"]:
        raise FileError("This tar archive is not the MPQA 2.0 corpus. Unpack it, or pack it as a zip.")
    original = set(b"".join(files["list"].values()).decode(errors="replace").split())
    line = 0
    for name, sentences in sorted(files["sentences"].items()):
        bounds = sorted({(int(found[1]), int(found[2])) for found in ANNOTATION.finditer(sentences)})
        text = _as_counted(files["text"].get(name, b""), bounds)
        expressions = subjective_expressions(files["marks"].get(name, b""))
        for start, end in bounds:
            line += 1
            sentence, words = _sentence(text[start:end], [(first - start, last - start) for first, last in expressions])
            if name not in files["marks"] or not sentence:
                yield Rejection(line, f"The document {name} lacks its annotations, or text from {start} to {end}.")
                continue
            meta = {"document": name, "subset": ORIGINAL if name in original else LATER}
            yield Record(f"{name}:{start}-{end}", sentence, meta=meta, answers=[Answer(words=words)], line=line)


def subjective_expressions(annotations: bytes) -> list[Span]:
    """Wiegand and Klakow, section 3: direct and expressive subjectivity, unless it is low or implicit."""
    found = ANNOTATION.findall(annotations)
    return [
        (int(start), int(end)) for start, end, kind, rest in found if kind in SUBJECTIVE and not LEFT_OUT.search(rest)
    ]


def _as_counted(raw: bytes, sentences: list[Span]) -> str:
    """The text with one character for each unit that its offsets count.

    MPQA documents them as bytes, but its few files that are not ASCII count characters. Sentences end before a space.
    """
    readings = raw.decode("ascii", "surrogateescape"), raw.decode(errors="replace")
    return max(
        readings, key=lambda text: sum(text[end : end + 1].isspace() or end == len(text) for _, end in sentences)
    )


def _sentence(raw: str, spans: list[Span]) -> tuple[str, list[Span]]:
    """Join the wrapped lines, and move the offsets to match."""

    def unwrapped(end: int) -> str:
        characters = raw[: max(end, 0)].encode(errors="surrogateescape").decode(errors="ignore")
        return re.sub(r"\s+", " ", characters).lstrip()

    text = unwrapped(len(raw)).rstrip()
    inside = [(start, end) for start, end in spans if end > 0 and start < len(raw)]
    moved = {(len(unwrapped(start)), len(unwrapped(end).rstrip())) for start, end in inside}
    return text, sorted((start, end) for start, end in moved if start < end)


def _files(part: Part) -> dict[str, dict[str, bytes]]:
    files: dict[str, dict[str, bytes]] = defaultdict(dict)
    held = 0
    try:
        with part.open() as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
            for member in archive:
                held += tarfile.BLOCKSIZE + member.size
                if held > MOST_BYTES:
                    raise FileError("This tar archive is too large to be the MPQA corpus. Unpack it first.")
                found = member.isfile() and MEMBER.fullmatch(member.name)
                if found and found.lastgroup and (content := archive.extractfile(member)):
                    files[found.lastgroup][found[found.lastgroup]] = content.read()
    except tarfile.TarError as error:
        raise FileError(f"The tar archive cannot be unpacked: {error}.") from None
    return files
