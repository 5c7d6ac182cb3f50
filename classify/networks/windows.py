"""A network reads only so much, so a long text is cut to the passages around its target."""

from collections.abc import Sequence

import numpy as np

from classify.jiang.examples import Example
from classify.jiang.tree import token_ranges

# With more, each would be shorter than a sentence.
MOST_PASSAGES = 4


def farthest_apart(offsets: Sequence[int]) -> list[int]:
    """Which mentions get a passage: the first, and then each time the one that is farthest from those taken.

    `offsets` are in characters, so that leaving a word out, to see what it did, never changes the choice.
    """
    if len(offsets) <= MOST_PASSAGES:
        return list(range(len(offsets)))
    taken = [0]
    for _ in range(MOST_PASSAGES - 1):
        taken.append(int(_distances(np.array(offsets), [offsets[each] for each in taken]).argmax()))
    return taken


def around(anchors: Sequence[int], length: int, limit: int) -> list[int]:
    """At most `limit` of `length` places, in order: those nearest to the anchors, or without any, to the ends."""
    if length <= limit:
        return list(range(length))
    return sorted(_distances(np.arange(length), anchors or [0, length - 1]).argsort(kind="stable")[:limit].tolist())


def _distances(places: np.ndarray, anchors: Sequence[int]) -> np.ndarray:
    return abs(np.subtract.outer(anchors, places)).min(axis=0)


def window(example: Example, limit: int) -> tuple[list[int], list[list[int]]]:
    """At most `limit` tokens of the example's parse, and the tokens of each mention among them."""
    parse, mentions = example.parse, token_ranges(example.parse, example.spans)
    taken = farthest_apart([parse.starts[mention.start] for mention in mentions])
    tokens = around([mentions[each].start for each in taken], len(parse.words), limit)
    kept = set(tokens)
    inside = ([token for token in mention if token in kept] for mention in mentions)
    return tokens, [mention for mention in inside if mention]
