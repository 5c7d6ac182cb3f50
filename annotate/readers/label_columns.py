"""Which of the columns with no usual name hold labels, and whose they are."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from annotate.readers.meanings import SIGNED, USUAL, label_key
from annotate.readers.roles import ANSWERS

PERSON = re.compile(r"(annotator|annotation|ann|coder|rater|judge|labell?er|label|sentiment|worker)(\d+|[a-z]$)")
# These are people's own names, unless annotator B stands beside annotator A.
NAMES_LIKE_LETTERED = ("anna", "anne", "anni", "anny")
# Robert and Bertha are people.
MACHINE = re.compile(
    r"pred(?!rag)|model|vader|text.?blob|gpt|auto|text.?label|score|confidence|roberta"
    r"|(?<![a-z])(llm|(distil|fin|camem|de|m)?bert(?![hor]))|(?-i:[a-z](BERT|LLM))",
    re.IGNORECASE,
)
# Beside the annotators' columns, these hold what the team settled on.
SETTLED = re.compile(r"final|majority|consensus|agreed|adjudicated|gold")
VERSION_OF_THE_LABEL = re.compile(r"label|sentiment|polarity")


def label_columns(
    free: Mapping[str, list[Any]], keys: Mapping[str, str], taken: set[str], own_labels: Collection[str]
) -> dict[str, str]:
    filled = {header: list(map(label_key, values)) for header, values in free.items() if not MACHINE.search(header)}
    found, people = [], []
    for header, labels in filled.items():
        small_numbers = mostly(labels, lambda key: re.fullmatch(r"-?\d", key))
        if _is_numbered_person(keys[header], keys.values()) and (are_worded(labels) or small_numbers):
            people.append(header)
        elif are_worded(labels) or _are_signed(labels) or (keys[header] == "target" and small_numbers):
            found.append(header)
    if not found and not people and "label" not in taken:
        found = [header for header, labels in filled.items() if mostly(labels, own_labels.__contains__)]
    if "annotator" in taken:
        return {} if "label" in taken else dict.fromkeys((found + people)[:1], "label")
    if ANSWERS in taken:
        return dict.fromkeys(people, ANSWERS)
    settled = [header for header in found if SETTLED.search(keys[header])]
    others = [header for header in found if header not in settled]
    if "label" in taken:
        named = [header for header in others if not VERSION_OF_THE_LABEL.search(keys[header])]
        return dict.fromkeys(people or (named if len(named) > 1 else ()), ANSWERS)
    sentiments = [header for header in found if keys[header].endswith("sentiment")]
    if not people and len(sentiments) == 1 and all(keys[header].startswith(keys[sentiments[0]]) for header in found):
        return {sentiments[0]: "label"}  # `x_sentiment` beside `x_sentiment_gold` is one label, not two people
    if people or len(others) > 1:
        return dict.fromkeys(people or others, ANSWERS) | dict.fromkeys(settled[:1], "label")
    return dict.fromkeys(found, "label")


def are_worded(labels: Sequence[str]) -> bool:
    return mostly(labels, USUAL.__contains__)


def _are_signed(labels: Sequence[str]) -> bool:
    return "-1" in labels and set(labels) <= SIGNED.keys()


def _is_numbered_person(key: str, keys: Collection[str]) -> bool:
    return bool(PERSON.match(key)) and (key not in NAMES_LIKE_LETTERED or "annb" in keys)


def mostly(values: Sequence[Any], test: Callable[[Any], object]) -> bool:
    return sum(bool(test(value)) for value in values) > len(values) / 2
