"""Active learning: of the items that a model is most torn on, choose those that stand for most of the others."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

# The cosine of two texts' words from which they are near-duplicates.
SAME = 0.7
VARYING = re.compile(r"https?://\S+|@\w+|\d+")
CANDIDATES, TOPICS = 1500, 100

TextVectors = Callable[[Sequence[str]], np.ndarray]


def choose(
    probabilities: np.ndarray,
    texts: Sequence[str],
    size: int,
    text_vectors: TextVectors | None = None,
    taken: Sequence[str] = (),
) -> list[int]:
    """At most `size` rows, the most useful first. There are fewer only if all the others are near-duplicates.

    `taken` are the texts that have labels or wait for them, whose near-duplicates only fill up a batch.
    Without `text_vectors`, texts are alike by their words.
    """
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.preprocessing import StandardScaler, normalize

    second, first = np.sort(probabilities, axis=1)[:, -2:].T
    doubt = (1 - (first - second)).astype(np.float32)
    reader = TfidfVectorizer(preprocessor=_plain, token_pattern=r"\w+|[^\w\s]", sublinear_tf=True)
    words = reader.fit_transform([*texts, *taken])
    rows, like_taken = _distinct(words, np.argsort(-doubt, kind="stable"), max(CANDIDATES, size))
    rows += like_taken[: max(size - len(rows), 0)]
    vectors = text_vectors([texts[row] for row in rows]) if text_vectors else _topics(words)[rows]
    vectors = normalize(StandardScaler().fit_transform(vectors))
    likeness = np.maximum(vectors @ vectors.T, 0).astype(np.float32) ** 2
    return [rows[place] for place in _covering(likeness, doubt[rows], size)]


def _distinct(words: Any, order: np.ndarray, most: int) -> tuple[list[int], list[int]]:
    """Rows that are unlike each other, and apart those of them that are like a taken one: a row beyond `order`'s."""
    by_word, is_near = words.T.tocsr(), np.zeros(words.shape[0], bool)
    kept: list[int] = []
    like_taken: list[int] = []
    for row in order.tolist():
        if not is_near[row] and len(kept) < most:
            cosines = words[row] @ by_word
            is_near[near := cosines.indices[cosines.data >= SAME]] = True
            (kept if (near < len(order)).all() else like_taken).append(row)
    return kept, like_taken


def _topics(words: Any) -> np.ndarray:
    from sklearn.utils.extmath import randomized_svd

    texts, strengths, _ = randomized_svd(words, TOPICS, random_state=0)
    return texts * strengths


def _covering(likeness: np.ndarray, doubt: np.ndarray, size: int) -> list[int]:
    """Each choice adds most to how well the doubtful items are stood for, and is doubtful itself."""
    covered = np.zeros_like(doubt)
    chosen: list[int] = []
    for _ in range(min(size, len(doubt))):
        gains = np.maximum(likeness - covered, 0) @ doubt * doubt**2
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
        covered = np.maximum(covered, likeness[chosen[-1]])
    return chosen


def _plain(text: str) -> str:
    """Copies of one message mostly differ in their links, addressees and numbers."""
    return VARYING.sub(" ", text.lower()).strip() or "none"
