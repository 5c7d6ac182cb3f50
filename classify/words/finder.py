"""The word model: what it learns from marked words, how it is tried on words that it never saw, and how it is kept."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple, Self

import numpy as np
import orjson

from classify import encoder
from classify.linguistics.lexicons import Lexicon
from classify.linguistics.parses import Parse
from classify.networks.hub import NetworkError
from classify.words import learners
from classify.words.context import Context
from classify.words.features import Words

# A sentence encoder's top layers blur its words into one another, and two thirds of the way up they are clearest.
DEPTH = 2 / 3
TEXTS_AT_ONCE = 250
# The fold of the words that are scored and never trained on.
TEST = -1

Report = Callable[[str, int, int], object]


class Found(NamedTuple):
    words: list[tuple[int, int, float]]  # Start, end and score.
    # In lower case and once each, without the small words that are subjective only as part of a phrase.
    keys: dict[str, None]


@dataclass
class Finder:
    """With no weights, it finds the lexicon's words."""

    lexicon: Lexicon
    encoder_name: str = ""
    encoder_digest: str = ""
    names: list[str] = field(default_factory=list)
    threshold: float = 0.5
    weights: learners.Weights = field(default_factory=dict)

    def find(self, parses: Sequence[Parse], report: Report = lambda *_: None) -> list[Found]:
        words, found = Words(parses, self.lexicon), [Found([], {}) for _ in parses]
        scores = self._scores(words, report)
        columns = words.texts, words.starts, words.ends, scores, words.in_lexicon | (words.parts != "")
        chosen = (column[scores >= self.threshold].tolist() for column in columns)
        for text, start, end, score, stands_alone in zip(*chosen, strict=True):
            found[text].words.append((start, end, round(score, 3)))
            if stands_alone:
                found[text].keys[parses[text].text[start:end].lower()] = None
        return found

    def _scores(self, words: Words, report: Report) -> np.ndarray:
        """Each word's probability of being marked. Those from `threshold` up are the subjective ones."""
        if not self.weights or not len(words):
            return words.in_lexicon.astype(float)
        if _digest(self.encoder_name) != self.encoder_digest:
            raise NetworkError(f"{self.encoder_name} has changed since the word model learned. Train it again.")
        vectors = _vectors(words, self.encoder_name, report)
        context = Context((vectors - self.weights["centre"]) / self.weights["spread"], words.texts)
        known = np.array([self._weight_of.get(name, 0) for name in words.named.names], np.float32)
        return learners.probabilities(self.weights, words.named.matrix @ known, context, np.arange(len(words)))

    @cached_property
    def _weight_of(self) -> dict[str, float]:
        return dict(zip(self.names, self.weights["named"].tolist(), strict=True))

    def to_bytes(self) -> bytes:
        plain = orjson.dumps([self.lexicon, self.encoder_name, self.encoder_digest, self.names, self.threshold])
        np.savez_compressed(
            stream := io.BytesIO(), allow_pickle=False, plain=np.frombuffer(plain, np.uint8), **self.weights
        )
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        arrays = dict(np.load(io.BytesIO(data), allow_pickle=False))
        lexicon, encoder_name, digest, names, threshold = orjson.loads(arrays.pop("plain").tobytes())
        return cls(lexicon, encoder_name, digest, names, threshold, arrays)


def learn(
    words: Words, lexicon: Lexicon, encoder_name: str, shares: np.ndarray, folds: np.ndarray, seed: int, report: Report
) -> tuple[Finder, np.ndarray]:
    """Returns the model, and whether each word is found by one that never saw its fold.

    `shares` is the part of a word's annotators who marked it.
    """
    vectors = _vectors(words, encoder_name, report)
    # Before the split into folds, which is safe since no mark goes into either.
    vectors -= (centre := vectors.mean(axis=0))
    vectors /= (spread := np.sqrt(np.einsum("ij,ij->j", vectors, vectors) / len(vectors)) + 1e-3)
    context, matrix = Context(vectors, words.texts), words.named.matrix
    columns = np.flatnonzero(np.bincount(matrix[folds != TEST].indices) > 1)
    matrix, scores, every = matrix[:, columns], np.empty(len(words)), [*np.unique(folds[folds != TEST]), TEST]
    for done, fold in enumerate(every):
        tick = partial(report, "Fitting and scoring", done, len(every))
        weights = learners.fit(matrix, context, shares, (folds != fold) & (folds != TEST), seed, tick)
        unseen = np.flatnonzero(folds == fold)
        scores[unseen] = learners.probabilities(weights, matrix @ weights["named"], context, unseen)
    found, truth = np.empty(len(words), bool), is_subjective(shares)
    for fold in every:
        others = (folds != fold) & (folds != TEST)
        threshold = _best_threshold(scores[others], truth[others])
        found[folds == fold] = scores[folds == fold] >= threshold
    # The last fold is TEST, whose weights and threshold come from all the others.
    names = [words.named.names[column] for column in columns]
    weights |= {"centre": centre, "spread": spread}
    return Finder(lexicon, encoder_name, _digest(encoder_name), names, threshold, weights), found


def is_subjective(shares: np.ndarray) -> np.ndarray:
    return shares >= 0.5


def load_encoder(name: str) -> encoder.Encoder:
    return encoder.load(name, DEPTH, in_8_bits=True)


def _digest(encoder_name: str) -> str:
    return encoder_name and load_encoder(encoder_name).digest


def _vectors(words: Words, encoder_name: str, report: Report) -> np.ndarray:
    if not encoder_name:
        return np.empty((len(words), 0), np.float32)
    loaded, count = load_encoder(encoder_name), len(words.bounds) - 1
    vectors = np.empty((len(words), loaded.width), np.float32)
    for start in range(0, count, TEXTS_AT_ONCE):
        report("Reading the words in context", start, count)
        texts = range(start, min(start + TEXTS_AT_ONCE, count))
        vectors[words.bounds[texts.start] : words.bounds[texts.stop]] = words.vectors(loaded, texts)
    return vectors


def _best_threshold(scores: np.ndarray, truth: np.ndarray) -> float:
    """The one with the highest F."""
    order = np.argsort(-scores)
    f1 = np.cumsum(truth[order]) / (np.arange(1, len(order) + 1) + truth.sum())
    return float(scores[order[f1.argmax()]])
