"""A network reads only so much, so a long text is cut to the passages around its target."""

from collections.abc import Sequence

import numpy as np

from classify.jiang.examples import Example
from classify.jiang.tree import token_ranges

# With more, each would be shorter than a sentence.
MOST_PASSAGES = 4


def around(anchors: Sequence[int], length: int, limit: int) -> list[int]:
    """At most `limit` of `length` places, in order: those nearest to the anchors, or without any, to the ends.

    Of many anchors it takes the first, and then each time the one that is farthest from those taken.
    """
    if length <= limit:
        return list(range(length))
    places, centres = np.arange(length), np.minimum(anchors or [0, length], length - 1)
    distances = abs(places - centres[0])
    for _ in range(MOST_PASSAGES - 1):
        distances = np.minimum(distances, abs(places - centres[distances[centres].argmax()]))
    return sorted(distances.argsort(kind="stable")[:limit].tolist())


def window(example: Example, limit: int) -> tuple[list[int], list[list[int]]]:
    """At most `limit` tokens of the example's parse, and the tokens of each mention among them."""
    mentions = token_ranges(example.parse, example.spans)
    tokens = around([mention.start for mention in mentions], len(example.parse.words), limit)
    kept = set(tokens)
    inside = ([token for token in mention if token in kept] for mention in mentions)
    return tokens, [mention for mention in inside if mention]
