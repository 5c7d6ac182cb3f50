"""A parsed tweet as plain values, which know nothing of targets and load without spaCy."""

import hashlib
import zlib
from collections.abc import Iterable
from typing import NamedTuple

import orjson

from classify.linguistics import pipeline

# Raise this whenever the same text would parse differently, so that stored parses are made again.
REVISION = 1


class Parse(NamedTuple):
    """One entry per token in each list but the last."""

    text: str
    starts: list[int]
    ends: list[int]
    words: list[str]
    stems: list[str]
    tags: list[str]  # Penn Treebank tags, and those of `tokens` for what stands outside the tree
    heads: list[int]  # a root, or a token outside the tree, is its own head
    deps: list[str]
    sentence_starts: list[int]


def version() -> str:
    source = pipeline.chosen() or f"{pipeline.NAME}-{pipeline.VERSION}"
    return f"{REVISION}-{hashlib.sha256(source.encode()).hexdigest()[:8]}"


def dumps(parses: Iterable[Parse]) -> bytes:
    return zlib.compress(orjson.dumps([tuple(parse) for parse in parses]), level=1)


def loads(data: bytes) -> list[Parse]:
    return [Parse(*fields) for fields in orjson.loads(zlib.decompress(data))]
