"""Jiang et al., section 3.2: each word's prior polarity."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path
from statistics import fmean

from annotate.readers.containers import DAMAGED, Part, whole
from annotate.readers.delimited import Table
from annotate.readers.record import FileError, Row
from jobs.errors import UserError

# Lower-case word to valence, from -4 to 4. A valence of 0 is a word that is subjective but takes no side.
Lexicon = dict[str, float]
STRONG = 2.0
# VADER rates no emoji. These are the common ones that seldom change sides.
EMOJI = {
    3.0: "❤♥😍🥰🤩💕💖💗💘💙💚💛💜🧡💞💓😻",
    2.0: "😀😃😄😁😊☺🙂😘🤗😎😇🥳👍👌👏🙌💪💯🎉✨🏆",
    -2.0: "☹🙁😞😔😟😕😒🙄😑😢😩😫😣😖😤👎💔🤦",
    -3.0: "😠😡🤬🤮🤢💩🖕",
}
INQUIRER_COLUMNS = ("Entry", "Positiv", "Negativ")


@cache
def default_lexicon() -> Lexicon:
    """VADER's words and emoticons (Hutto and Gilbert, 2014; MIT licence), and common emoji."""
    lines = (files("vaderSentiment") / "vader_lexicon.txt").read_text("utf-8").splitlines()
    words = {word.lower(): float(valence) for word, valence, *_ in (line.split("\t") for line in lines)}
    return words | {emoji: valence for valence, several in EMOJI.items() for emoji in several}


def read_lexicon(path: Path) -> Lexicon:
    """Read the General Inquirer's spreadsheet as CSV, or the MPQA subjectivity clues. A word's senses are averaged."""
    senses = defaultdict(list)
    try:
        with path.open("rb") as file:
            part = whole(file, path.name)
            for word, valence in list(_mpqa(part)) or _general_inquirer(part):
                senses[word.strip().lower()].append(valence)
    except (OSError, FileError, UnicodeError, *DAMAGED) as error:
        raise UserError(f"Cannot read the lexicon {path}: {getattr(error, 'strerror', None) or error}") from error
    if not senses:
        raise UserError(
            f"{path} is neither the General Inquirer (a CSV with Entry, Positiv and Negativ columns) "
            "nor the MPQA clues (lines with word1= and priorpolarity=)."
        )
    return {word: fmean(valences) for word, valences in senses.items() if word.isprintable()}


def _general_inquirer(part: Part) -> Iterator[tuple[str, float]]:
    for row in Table(part, INQUIRER_COLUMNS).entries():
        cells = {name.lower(): cell.strip() for name, cell in row.cells.items()} if isinstance(row, Row) else {}
        entry, positive, negative = (cells.get(column.lower(), "") for column in INQUIRER_COLUMNS)
        if entry and (valence := bool(positive) - bool(negative)):
            yield entry.partition("#")[0], valence


def _mpqa(part: Part) -> Iterator[tuple[str, float]]:
    for line in part.lines():
        clue = dict(field.split("=", 1) for field in line.split() if "=" in field)
        if "word1" in clue:
            sign = {"positive": 1, "negative": -1}.get(clue.get("priorpolarity", ""), 0)
            yield clue["word1"], sign * (STRONG if clue.get("type") == "strongsubj" else 1)
