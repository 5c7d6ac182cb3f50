"""Three lines a tweet, as in Dong et al. (2014): the text with $T$ for the target, the target, and -1, 0 or 1."""

from collections.abc import Iterable, Iterator
from itertools import accumulate

from annotate.readers.meanings import SIGNED, USUAL, label_key
from annotate.readers.record import Answer, Record, Rejection

NAME = "Three lines a tweet"
PLACEHOLDER = "$T$"
LABELS = SIGNED | USUAL


def recognises(head: str) -> bool:
    lines = [line for line in head.splitlines()[:60] if line.strip()]
    threes = zip(lines, lines[1:], lines[2:], strict=False)
    return any(
        PLACEHOLDER in text and PLACEHOLDER not in target and label_key(label) in LABELS
        for text, target, label in threes
    )


def entries(lines: Iterable[str]) -> Iterator[Record | Rejection]:
    """Each placeholder starts a tweet afresh, so that a missing line costs one tweet and not all that follow."""
    group: list[str] = []
    first = 0
    for number, line in enumerate(lines, 1):
        if group and (PLACEHOLDER in line or len(group) == 3):
            yield _entry(first, group)
            group = []
        if line.strip():
            first = first if group else number
            group.append(line.strip())
    if group:
        yield _entry(first, group)


def _entry(line: int, group: list[str]) -> Record | Rejection:
    if len(group) != 3 or label_key(group[2]) not in LABELS:
        return Rejection(line, "Expected three lines: the text, the target, and -1, 0 or 1.", "\n".join(group))
    template, target, label = group
    pieces = template.split(PLACEHOLDER)
    ends = accumulate(len(piece) + len(target) for piece in pieces[:-1])
    return Record(
        line=line,
        text=target.join(pieces),
        target=target,
        mentions=[(end - len(target), end) for end in ends],
        answers=[Answer(label=LABELS[label_key(label)])],
    )
