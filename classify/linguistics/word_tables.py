"""General facts about English words, from spacy-lookups-data: frequencies, Brown clusters, stems and spellings."""

import gzip
import math
import tempfile
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import orjson

from classify.linguistics.pipeline import cache_folder

# Log-probability of a word too rare to list: about one in ten million.
RARE = -16.0


@cache
def table(name: str) -> dict[str, Any]:
    return _read(name)


@cache
def log_frequencies() -> dict[str, float]:
    """Each lower-case word's log-probability in general text."""
    return _extract("frequencies-1", _fold_frequencies)


@cache
def clusters() -> dict[str, int]:
    """Each lower-case word's Brown cluster: its path from the root of the hierarchy, lowest bit first."""
    return _extract("clusters-1", _common_clusters)


@cache
def adjectives() -> frozenset[str]:
    return frozenset(_read("lemma_index")["adj"])


def _read(name: str) -> dict[str, Any]:
    return orjson.loads(gzip.decompress((files("spacy_lookups_data") / "data" / f"en_{name}.json.gz").read_bytes()))


def _fold_frequencies() -> dict[str, float]:
    totals: dict[str, float] = {}
    for word, log_probability in _read("lexeme_prob").items():
        if word.isalpha():
            totals[word.lower()] = totals.get(word.lower(), 0) + math.exp(log_probability)
    return {word: round(math.log(total), 2) for word, total in totals.items() if math.log(total) > RARE}


def _common_clusters() -> dict[str, int]:
    paths = _read("lexeme_cluster")
    return {word: path for word in log_frequencies() if (path := paths.get(word) or paths.get(word.title()))}


def _extract(name: str, make: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """The full tables hold a million words and are slow to load, so the useful part is kept in the cache folder."""
    path = cache_folder() / f"english-{name}.json"
    if not path.exists():
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            Path(scratch, path.name).write_bytes(orjson.dumps(make()))
            Path(scratch, path.name).replace(path)
    return orjson.loads(path.read_bytes())
