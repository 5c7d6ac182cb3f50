"""Section 3: the nouns, full verbs and adjectives of a sentence, and which of them are subjective."""

from collections.abc import Iterable, Sequence

from classify.linguistics.parses import Parse

NOUN, VERB, ADJECTIVE = PARTS = ("noun", "verb", "adjective")
AUXILIARY = {"aux", "auxpass"}


def part_of_speech(parse: Parse, index: int) -> str:
    """One of PARTS, or "" for any other word. Names, auxiliaries and "be" are other words."""
    tag = parse.tags[index]
    if tag in ("NN", "NNS"):
        return NOUN
    if tag.startswith("JJ"):
        return ADJECTIVE
    is_full_verb = tag.startswith("VB") and parse.deps[index] not in AUXILIARY and parse.stems[index] != "be"
    return VERB if is_full_verb else ""


def is_marked(start: int, end: int, expressions: Iterable[Sequence[int]]) -> bool:
    """Every word of a subjective phrase is a subjective word."""
    return any(first < end and start < last for first, last in expressions)
