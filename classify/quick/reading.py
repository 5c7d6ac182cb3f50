"""What the `quick` model takes from the encoder: its word vectors, pooled over the tweet and around the target."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from classify.encoder import Encoder
from classify.jiang.examples import Example
from classify.networks.windows import window

# Raise this whenever the same example would be encoded differently, so that stored encodings are made again.
REVISION = 2
TOKENS = 80
# Each pool's part in the model: the whole text, the mentions, the words before and after them, those near in the tree.
SHARES = np.array([1, 1, 0.5, 0.5, 0.7]) / 3.7
FADING, FADING_IN_TREE, FARTHEST_IN_TREE = 0.7, 0.5, 4


class Words(NamedTuple):
    written: list[str]
    is_mention: np.ndarray
    heads: np.ndarray


def encode(encoder: Encoder, examples: Sequence[Example]) -> list[bytes]:
    """The targets of one tweet share one pass of the encoder."""
    read = [words_of(example) for example in examples]
    texts = list(dict.fromkeys(tuple(words.written) for words in read))
    parts = np.split(encoder.word_vectors(texts), np.cumsum([len(text) for text in texts]))
    vectors = dict(zip(texts, parts, strict=False))
    return [_packed(_pools(words) @ vectors[tuple(words.written)]) for words in read]


def unpacked(encodings: Sequence[bytes], width: int) -> np.ndarray:
    rows = np.frombuffer(b"".join(encodings), _layout(width))
    return (rows["whole"] * rows["step"][..., None]).reshape(len(rows), len(SHARES) * width)


def words_of(example: Example) -> Words:
    parse, (tokens, mentions) = example.parse, window(example, TOKENS)
    written: list[str] = []
    place = {}
    for token in tokens:
        word = parse.words[token]
        # The vowel signs of Hindi, Thai and the like are tokens to our English tokeniser, and must be joined again.
        touches = token - 1 in place and parse.ends[token - 1] == parse.starts[token]
        if touches and (_is_sign(word[0]) or (_is_sign(written[-1][-1]) and word[0].isalpha())):
            written[-1] += word
        else:
            written.append(spelt(word))
        place[token] = len(written) - 1
    is_mention, heads = np.zeros(len(written), bool), np.arange(len(written))
    is_mention[[place[token] for mention in mentions for token in mention]] = True
    heads[list(place.values())] = [place.get(parse.heads[token], at) for token, at in place.items()]
    return Words(written, is_mention, heads)


def _is_sign(character: str) -> bool:
    return unicodedata.category(character).startswith("M")


def spelt(word: str) -> str:
    """Small encoders know no emoji, but do know the words of their names."""
    return unicodedata.name(word[0], word).lower() if unicodedata.category(word[0]) == "So" else word


def _pools(words: Words) -> np.ndarray:
    """A row of weights over the words for each of SHARES. With no mention, all that is near it is the whole text."""
    places, is_other = np.arange(len(words.written)), ~words.is_mention
    offsets, steps = np.zeros(len(places)), np.ones(len(places))
    if words.is_mention.any():
        apart = places[:, None] - places[words.is_mention]
        offsets, steps = apart[places, abs(apart).argmin(axis=1)], np.where(is_other, np.inf, 0)
        for _ in range(FARTHEST_IN_TREE):
            steps = np.minimum(steps, steps[words.heads] + 1)
            np.minimum.at(steps, words.heads, steps + 1)
    near = FADING ** abs(offsets)
    pools = [np.ones(len(places)), words.is_mention, near * (offsets < 0), near * (offsets > 0)]
    weights = np.array([*pools, is_other * FADING_IN_TREE**steps], np.float32)
    # A side with only a word or two counts for less, where a plain mean would make much of it.
    return weights / np.maximum(weights.sum(axis=1, keepdims=True), 1)


def _layout(width: int) -> np.dtype:
    return np.dtype([("step", "<f4", len(SHARES)), ("whole", "i1", (len(SHARES), width))])


def _packed(pooled: np.ndarray) -> bytes:
    """In 8 bits, since a million of these are kept."""
    step = np.maximum(abs(pooled).max(axis=1), 1e-6) / 127
    return np.array((step, np.rint(pooled / step[:, None])), _layout(pooled.shape[1])).tobytes()
