"""Choices and spans from a labelling tool become answers."""

from collections.abc import Iterator, Mapping

from annotate.labels import ANSWERS
from annotate.readers.meanings import SKIP, TARGET, WORDS, label_key
from annotate.readers.record import Annotation, Answer, Record, RowError, Span

SPANS_AS_TARGETS = "A span labelled with a sentiment was read as a target and its label."


def add_annotation(record: Record, annotation: Annotation, meanings: Mapping[str, str]) -> None:
    """A span that carries a sentiment is a target, unless the row has its target or its label already."""
    text, who = record.text or "", annotation.annotator
    labels = set()
    for choice in annotation.choices:
        meaning = meanings.get(label_key(choice))
        if meaning in ANSWERS:
            labels.add(meaning)
        elif meaning != SKIP:
            record.notes += (f"The choice “{label_key(choice)[:40]}” is not a known label, and was skipped.",)
    if len(labels) > 1:
        raise RowError(f"One annotator chose {' and '.join(sorted(labels))} at once.")
    words, targets = set(), []
    for start, end, label, claimed in annotation.spans:
        meaning = meanings.get(label_key(label))
        if meaning not in (*ANSWERS, WORDS, TARGET):
            record.notes += (f"Spans labelled “{label[:40]}” were skipped.",)
            continue
        span = _locate(text, start, end, claimed)
        name = " ".join(text[span[0] : span[1]].split())
        if meaning == TARGET:
            targets.append(name)
        elif meaning == WORDS or labels or (record.target and name.casefold() != record.target.casefold()):
            words.add(span)
        else:
            record.answers.append(Answer(who, meaning, target=name))
            record.notes += (SPANS_AS_TARGETS,)
    if targets and not record.target:
        record.target = targets[0]
    record.answers += [Answer(who, label, target=target) for label in labels for target in targets or [""]]
    if words:
        record.answers.append(Answer(who, words=sorted(words)))


def _locate(text: str, start: int, end: int, claimed: str | None) -> Span:
    """Browsers count UTF-16 units. Where the tool says which text it meant, code points are tried as well."""
    for first, last in _readings(text, start, end):
        if 0 <= first < last <= len(text) and claimed in (
            None,
            text[first:last],
            text[first:last].replace("\n", "\\n"),
        ):
            return first, last
        if claimed is None:
            break
    raise RowError(f"The span [{start}, {end}] does not fit the text" + (f" “{claimed[:40]}”." if claimed else "."))


def _readings(text: str, start: int, end: int) -> Iterator[Span]:
    units = text.encode("utf-16-le", "surrogatepass")
    inside = start >= 0 and 2 * end <= len(units)
    first, last = (len(units[: 2 * offset].decode("utf-16-le", "surrogatepass")) for offset in (start, end))
    yield (first, last) if inside else (0, 0)
    yield start, end
