"""Section 5: a corpus of marked sentences, its documents split for evaluation and development, and their folds."""

import random
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from annotate.readers import mpqa
from annotate.readers.reading import read
from annotate.readers.record import FileError, Record, Span
from annotate.readers.survey import Options
from classify.evaluation.folds import FOLDS
from classify.kernels.candidates import PARTS, is_marked, part_of_speech
from classify.kernels.entities import entity_types
from classify.kernels.sentences import Sentence
from classify.linguistics.lexicons import Lexicon
from classify.linguistics.parser import parse
from jobs.errors import UserError

# 400 of the 535 documents of MPQA's original subset, and the same share of any other corpus.
EVALUATED = 400 / 535
SEED = 0


class Marked(NamedTuple):
    text: str
    expressions: list[Span]
    document: int

    @property
    def fold(self) -> int:
        return self.document % FOLDS


class Task(NamedTuple):
    """All the words of one part of speech."""

    words: list[tuple[Sentence, int]]
    yes: np.ndarray
    folds: np.ndarray


def read_marked(paths: Iterable[Path], options: Options | None = None, development: bool = False) -> list[Marked]:
    """A row is a document of its own unless it has a `document`. A word counts if any annotator marked it."""
    documents: dict[str, dict[str, list[Span]]] = {}
    for path in paths:
        try:
            for record in read(path, options):
                if isinstance(record, Record) and record.text and record.meta.get("subset") != mpqa.LATER:
                    for words in (answer.words for answer in record.answers if answer.words is not None):
                        document = documents.setdefault(str(record.meta.get("document", record.text)), {})
                        document.setdefault(record.text, []).extend(words)
        except (FileError, OSError) as error:
            raise UserError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}") from error
    if not documents:
        raise UserError("No row has marked words. Give the MPQA 2.0 archive, or a file with a `words` column.")
    names = sorted(documents)
    random.Random(SEED).shuffle(names)
    cut = round(len(names) * EVALUATED)
    chosen = names[cut:] if development else names[:cut]
    return [Marked(*row, place) for place, name in enumerate(chosen) for row in documents[name].items()]


def tasks(marked: list[Marked], lexicon: Lexicon) -> dict[str, Task]:
    parses = parse([sentence.text for sentence in marked])
    rows: dict[str, list[tuple[tuple[Sentence, int], bool, int]]] = {part: [] for part in PARTS}
    for row, parsed, entities in zip(marked, parses, entity_types(parses), strict=True):
        sentence = Sentence(parsed, entities, lexicon)
        for index, span in enumerate(zip(parsed.starts, parsed.ends, strict=True)):
            if part := part_of_speech(parsed, index):
                rows[part].append(((sentence, index), is_marked(*span, row.expressions), row.fold))
    for part, found in rows.items():
        if len({(yes, fold) for _, yes, fold in found}) < 2 * FOLDS:
            raise UserError(
                f"The corpus is too small: each of the {FOLDS} folds needs a marked {part} and a plain one."
            )
    columns = {part: zip(*found, strict=True) for part, found in rows.items()}
    return {part: Task(list(words), np.array(yes), np.array(folds)) for part, (words, yes, folds) in columns.items()}
