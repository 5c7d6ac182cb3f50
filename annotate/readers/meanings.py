"""What the labels in a file mean."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from annotate.labels import ANSWERS, CANNOT_TELL, NEGATIVE, NEUTRAL, NOT_ABOUT_TARGET, POSITIVE
from annotate.readers.ids import MISSING

# Beside the five answers, a label can be passed over, and a span's label can say what the span is.
SKIP, WORDS, TARGET = "skip", "words", "target"
MEANINGS = (*ANSWERS, SKIP, WORDS, TARGET)

SPELLINGS = {
    POSITIVE: "positive, pos, +, positivo, positiva, positif, positiv, very positive, extremely positive",
    NEUTRAL: "neutral, neu, neut, objective, objective or neutral, neutro, neutre",
    NEGATIVE: "negative, neg, negativo, negativa, négatif, negatif, negativ, very negative, extremely negative",
    NOT_ABOUT_TARGET: "not about target, irrelevant, not relevant, unrelated, not related, off topic, offtopic",
    CANNOT_TELL: "cannot tell, can't tell, cant tell, i can't tell, unsure, not sure, unclear, don't know, ?",
}
USUAL = {spelling: answer for answer, spellings in SPELLINGS.items() for spelling in spellings.split(", ")}
USUAL_SPANS = dict.fromkeys(("target", "aspect", "topic"), TARGET) | dict.fromkeys(
    ("subjective", "subjective word", "subjective words", "subj", "opinion", "sentiment", "polar expression"), WORDS
)
SIGNED = {"-1": NEGATIVE, "0": NEUTRAL, "1": POSITIVE}
# An empty cell as Python writes it, but in a file with no neutral label it may be that label.
NONE = "none"
# Nobody makes the same slip more often than this.
MOST_SLIPS = 25
NUMBER = re.compile(r"[+-]?\d{1,9}([.,]\d{1,9})?")


def label_key(value: Any) -> str:
    """One spelling for all the ways of typing a label; empty where the cell is."""
    return "" if value is None else _key(str(value)[:200])


def is_blank(value: Any) -> bool:
    """Also as R and pandas write an empty cell."""
    return value is None or (isinstance(value, str) and value.strip().lower() in MISSING)


@lru_cache(maxsize=1024)
def _key(written: str) -> str:
    written = unicodedata.normalize("NFKC", written).casefold().replace("’", "'").replace("−", "-").strip()
    if NUMBER.fullmatch(written):
        return f"{float(written.replace(',', '.')):g}"
    return written if written in MISSING else " ".join(re.split(r"[\s_-]+", written.rstrip("."))).strip()


def meanings_of(seen: Counter[str], given: Mapping[str, str]) -> dict[str, str]:
    """The meaning of each label that has one. Numbers need a minus one among them to speak for themselves."""
    given = {label_key(value): meaning for value, meaning in given.items()}
    numbers = Counter({key: count for key, count in seen.items() if NUMBER.fullmatch(key) and key not in given})
    strays = sum(count for key, count in numbers.items() if key not in SIGNED)
    has_signs = "+" in seen and "-" in seen and NEGATIVE not in map(USUAL.get, seen)
    signed = ("-1" in numbers or has_signs) and strays <= numbers.total() // 100
    blanks = dict.fromkeys(MISSING, SKIP) | ({"-": NEGATIVE} if has_signs else {})
    meanings = blanks | USUAL | USUAL_SPANS | (SIGNED if signed else {}) | given
    if NONE not in given and not seen.keys() <= MISSING and NEUTRAL not in map(meanings.get, seen):
        del meanings[NONE]
    return meanings


def needing_answers(seen: Counter[str], meanings: Mapping[str, str], *, words_too: bool) -> list[str]:
    """Labels to ask about. A few odd ones among many known ones are slips, and cost only their own rows."""
    unknown = [key for key in seen if key not in meanings and (words_too or key == NONE or NUMBER.fullmatch(key))]
    given_or_signed = any(NUMBER.fullmatch(key) and key in meanings for key in seen)
    filled = sum(count for key, count in seen.items() if key not in MISSING)
    share = sum(seen[key] for key in unknown) / max(filled, 1)
    recurs = any(seen[key] >= MOST_SLIPS for key in unknown)
    return sorted(unknown) if NONE in unknown or share > (0.01 if given_or_signed or recurs else 0.5) else []
