"""A network reads only so much, so a long text is cut to the part around its target."""

from bisect import bisect_left
from collections.abc import Sequence

from classify.jiang.examples import Example
from classify.jiang.tree import token_ranges


def around(anchors: Sequence[int], length: int, limit: int) -> range:
    """At most `limit` of `length` places, centred on as many of the ascending anchors as half of it can hold."""
    if length <= limit or not anchors:
        return range(min(length, limit))
    stops = [bisect_left(anchors, anchor + limit // 2 + 1) for anchor in anchors]
    first = max(range(len(anchors)), key=lambda at: stops[at] - at)
    middle = (anchors[first] + anchors[stops[first] - 1] + 1) // 2
    start = min(max(middle - limit // 2, 0), length - limit)
    return range(start, start + limit)


def window(example: Example, limit: int) -> tuple[range, list[range]]:
    """At most `limit` tokens of the example's parse, and the tokens of each mention among them."""
    mentions = token_ranges(example.parse, example.spans)
    tokens = around([mention.start for mention in mentions], len(example.parse.words), limit)
    inside = (range(max(each.start, tokens.start), min(each.stop, tokens.stop)) for each in mentions)
    return tokens, [mention for mention in inside if mention]
