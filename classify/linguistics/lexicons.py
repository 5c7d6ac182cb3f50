"""Jiang et al., section 3.2: each word's prior polarity."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path
from statistics import fmean

from jobs.errors import UserError

# Lower-case word to valence, from -4 to 4. A valence of 0 is a word that is subjective but takes no side.
Lexicon = dict[str, float]
STRONG = 2.0


@cache
def default_lexicon() -> Lexicon:
    """VADER's words and emoticons (Hutto and Gilbert, 2014; MIT licence), and emoji by the words of their names."""
    lexicon = {word.lower(): float(valence) for word, valence, *_ in _vader_rows("vader_lexicon.txt")}
    for emoji, name in _vader_rows("emoji_utf8_lexicon.txt"):
        if len(emoji) == 1 and (valences := [lexicon[word] for word in name.split() if word in lexicon]):
            lexicon[emoji] = round(fmean(valences), 2)
    return lexicon


def _vader_rows(name: str) -> list[list[str]]:
    return [line.split("\t") for line in (files("vaderSentiment") / name).read_text("utf-8").splitlines() if line]


def read_lexicon(path: Path) -> Lexicon:
    """Read the General Inquirer's spreadsheet as CSV, or the MPQA subjectivity clues. A word's senses are averaged."""
    try:
        lines = path.read_text("utf-8-sig").strip().splitlines()
    except OSError as error:
        raise UserError(f"Cannot read the lexicon {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise UserError(f"The lexicon {path} is not UTF-8 text. Save it as CSV UTF-8.") from error
    senses = defaultdict(list)
    for word, valence in _mpqa(lines) if lines and "word1=" in lines[0] else _general_inquirer(lines):
        senses[word.strip().lower()].append(valence)
    if not senses:
        raise UserError(
            f"{path} is neither the General Inquirer (comma-separated, with Entry, Positiv and Negativ columns) "
            "nor the MPQA clues (lines with word1= and priorpolarity=)."
        )
    return {word: fmean(valences) for word, valences in senses.items()}


def _general_inquirer(lines: list[str]) -> Iterator[tuple[str, float]]:
    for row in csv.DictReader(line[: csv.field_size_limit()] for line in lines):
        valence = bool((row.get("Positiv") or "").strip()) - bool((row.get("Negativ") or "").strip())
        if valence and row.get("Entry"):
            yield row["Entry"].partition("#")[0], valence


def _mpqa(lines: list[str]) -> Iterator[tuple[str, float]]:
    for line in lines:
        clue = dict(field.split("=", 1) for field in line.split() if "=" in field)
        if "word1" in clue:
            sign = {"positive": 1, "negative": -1}.get(clue.get("priorpolarity", ""), 0)
            yield clue["word1"], sign * (STRONG if clue.get("type") == "strongsubj" else 1)
