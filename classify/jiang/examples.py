"""What a model classifies: one parsed tweet and one target."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from classify.linguistics.parses import Parse

Spans = Sequence[Sequence[int]]


class Example(NamedTuple):
    parse: Parse
    target: str
    spans: Spans  # where the text mentions the target, which may be nowhere
    encoding: bytes = b""  # what the estimator's `encode` makes of it, where that is known already


def encodings(examples: Sequence[Example], encode: Callable[[Sequence[Example]], list[bytes]]) -> list[bytes]:
    """Only the examples that bring no encoding are encoded."""
    unknown = [example for example in examples if not example.encoding]
    made = iter(encode(unknown) if unknown else ())
    return [example.encoding or next(made) for example in examples]
