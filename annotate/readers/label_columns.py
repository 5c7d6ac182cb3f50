"""Which of the columns with no usual name hold labels, and whose they are."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from annotate.labels import SENTIMENTS
from annotate.readers.meanings import SIGNED, USUAL, label_key
from annotate.readers.roles import ANSWERS

PERSON = re.compile(r"(annotator|annotation|ann|coder|rater|judge|labell?er|label|sentiment|worker)(\d+|[a-z]$)")
MACHINE = re.compile(r"pred|model|vader|textblob|bert|gpt|llm|auto|textlabel|score|confidence")
# Those that the two patterns above would take for something else.
FIRST_NAME = re.compile(r"ann[aeiy]$|(ro|al|her|gil|nor|h?um)berto?(?!a)|bert(ha|rand)|predrag")
# Beside the annotators' columns, these hold what the team settled on.
SETTLED = re.compile(r"final|majority|consensus|agreed|adjudicated|gold")
SMALL_NUMBER = re.compile(r"-?\d|\+")


def label_columns(
    free: Mapping[str, list[Any]], keys: Mapping[str, str], taken: set[str], own_words: Collection[str]
) -> dict[str, str]:
    found, people = [], []
    for header, values in free.items():
        key, labels = keys[header], list(map(label_key, values))
        if MACHINE.search(key) and not FIRST_NAME.match(key):
            continue
        small_numbers = mostly(labels, SMALL_NUMBER.fullmatch)
        if PERSON.match(key) and (small_numbers or mostly(labels, USUAL.__contains__)):
            people.append(header)
        elif look_like_labels(labels) or mostly(labels, own_words.__contains__) or (key == "target" and small_numbers):
            found.append(header)
    if "annotator" in taken:
        # Mechanical Turk's workers answer under this prefix.
        first = sorted(found + people, key=lambda header: not header.startswith("Answer."))[:1]
        return {} if "label" in taken else dict.fromkeys(first, "label")
    settled = [header for header in found if SETTLED.search(keys[header])]
    others = [header for header in found if header not in settled]
    if any(FIRST_NAME.match(keys[header]) for header in people):
        people += others
    if "label" in taken or ANSWERS in taken:
        return dict.fromkeys(people, ANSWERS)
    sentiments = [header for header in found if keys[header].endswith("sentiment")]
    if not people and len(sentiments) == 1 and all(keys[header].startswith(keys[sentiments[0]]) for header in found):
        return {sentiments[0]: "label"}  # `x_sentiment` beside `x_sentiment_gold` is one label, not two people
    if people or len(others) > 1:
        return dict.fromkeys(people or others, ANSWERS) | dict.fromkeys(settled[:1], "label")
    return dict.fromkeys(found, "label")


def look_like_labels(labels: Sequence[str]) -> bool:
    """A column of remarks may say “unsure”, so it takes a sentiment."""
    worded = mostly(labels, USUAL.__contains__) and any(USUAL.get(label) in SENTIMENTS for label in labels)
    return worded or ("-1" in labels and set(labels) <= SIGNED.keys())


def is_label_word(value: Any) -> bool:
    return label_key(value) in USUAL


def is_label(value: Any) -> bool:
    return is_label_word(value) or bool(SMALL_NUMBER.fullmatch(label_key(value)))


def mostly(values: Sequence[Any], test: Callable[[Any], object]) -> bool:
    return sum(bool(test(value)) for value in values) > len(values) / 2
