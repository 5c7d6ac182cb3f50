"""Active learning: choose the items that a model is most torn on, each unlike those chosen before it."""

import re
from collections.abc import Sequence

import numpy as np

# The cosine of two texts' words from which they are near-duplicates, and what likeness costs below that.
SAME, VARIETY = 0.7, 0.5
VARYING = re.compile(r"https?://\S+|@\w+|\d+")


def choose(probabilities: np.ndarray, texts: Sequence[str], size: int) -> list[int]:
    """At most `size` rows, the most useful first. There are fewer only if all the others are near-duplicates."""
    from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

    second, first = np.sort(probabilities, axis=1)[:, -2:].T
    counts = HashingVectorizer(preprocessor=_plain, token_pattern=r"\w+|[^\w\s]", alternate_sign=False, norm=None)
    vectors = TfidfTransformer(sublinear_tf=True).fit_transform(counts.transform(texts))
    by_word, doubt, likeness = vectors.T.tocsr(), 1 - (first - second), np.zeros(len(texts))
    chosen: list[int] = []
    while len(chosen) < size and (likeness < SAME).any():
        chosen.append(row := int(np.where(likeness < SAME, doubt - VARIETY * likeness, -np.inf).argmax()))
        likeness = np.maximum(likeness, (vectors[[row]] @ by_word).toarray()[0])
        likeness[row] = 1
    return chosen


def _plain(text: str) -> str:
    """Copies of one message mostly differ in their links, addressees and numbers."""
    return VARYING.sub(" ", text.lower()).strip() or "none"
