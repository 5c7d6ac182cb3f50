"""What a model classifies: one parsed tweet and one target."""

from collections.abc import Sequence
from typing import NamedTuple

from classify.linguistics.parses import Parse

Spans = Sequence[Sequence[int]]


class Example(NamedTuple):
    parse: Parse
    target: str
    spans: Spans  # where the text mentions the target, which may be nowhere
    encoding: bytes = b""  # what the estimator's `encode` makes of it, where that is known already
