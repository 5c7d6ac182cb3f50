"""Classified items as arrays, so that any share or list is a pass over memory and no scan of the database."""

from array import array
from collections.abc import Callable, Hashable, Iterable, Iterator
from datetime import datetime
from itertools import pairwise, starmap
from typing import IO, Any, NamedTuple
from zipfile import ZipFile

import numpy as np
import orjson
from numpy.typing import NDArray

Array = NDArray[Any]

NO_TIME = np.iinfo(np.int32).min
MOST_COLUMNS = 200
# A column with more values than this holds ids or free text, and makes no groups.
MOST_VALUES = 10_000
LONGEST_VALUE = 300
REMEMBERED = 256
_IDS = [(name, "i8") for name in ("item_ids", "tweet_ids", "target_ids", "group_keys")]
_RECORD = np.dtype([*_IDS, ("is_retweet", "?"), ("hours", "i4"), ("probabilities", "f4", 3)])


class Row(NamedTuple):
    item_id: int  # 0 for a typed target, which has no items.
    tweet_id: int
    target_id: int
    group_key: int
    is_retweet: bool
    created_at: datetime | None
    meta: dict[str, Any]
    probabilities: tuple[float, ...]


class _Columns:
    """Codes the values of each meta column. 0 stands for no value."""

    def __init__(self) -> None:
        self.values: dict[str, dict[str, int]] = {}
        self.codes: dict[str, array[int]] = {}
        self._ungroupable: set[str] = set()

    def add(self, row: int, meta: dict[str, Any]) -> None:
        for name, value in meta.items():
            if name not in self.codes:
                if name in self._ungroupable or len(self.codes) >= MOST_COLUMNS:
                    continue
                self.values[name], self.codes[name] = {"": 0}, array("h")
            values, codes = self.values[name], self.codes[name]
            text = "" if value is None else str(value)[:LONGEST_VALUE].strip()
            if len(codes) < row:
                codes.frombytes(bytes(codes.itemsize * (row - len(codes))))
            codes.append(values.setdefault(text, len(values)))
            if len(values) > MOST_VALUES:
                self._ungroupable.add(name)
                del self.values[name], self.codes[name]


def pack(rows: Iterable[Row], file: IO[bytes]) -> None:
    """As `np.savez`, but one array at a time: sorting needs every row, and that is all that is held."""
    with ZipFile(file, "w") as archive:
        for name, values in _arrays(rows):
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, values)


def _arrays(rows: Iterable[Row]) -> Iterator[tuple[str, Array]]:
    """Orders the rows by target, and then so that a tweet's duplicates and retweets follow it."""
    columns = _Columns()

    def records() -> Iterator[tuple[Any, ...]]:
        for number, row in enumerate(rows):
            columns.add(number, row.meta)
            yield *row[:5], int(row.created_at.timestamp() // 3600) if row.created_at else NO_TIME, row.probabilities

    table = np.fromiter(records(), _RECORD)
    order = np.lexsort((table["is_retweet"], _first_seen(table["group_keys"]), table["target_ids"]))
    for name in ("item_ids", "tweet_ids", "hours"):
        yield name, table[name][order]
    yield "by_item", np.argsort(table["item_ids"][order])
    yield "probabilities", np.ascontiguousarray(table["probabilities"][order].T)
    yield "labels", table["probabilities"].argmax(axis=1).astype(np.int8)[order]

    opens_target = _differs_from_last(table["target_ids"][order])
    opens_set = opens_target | _differs_from_last(table["group_keys"][order])
    yield "targets", table["target_ids"][order[opens_target]]
    yield "starts", np.append(np.flatnonzero(opens_target), len(order))
    yield "sets", np.cumsum(opens_set, dtype=np.int32)
    # Where the original is missing, its first retweet stands for it.
    yield "counts_once", opens_set | ~table["is_retweet"][order]

    names = [name for name, values in columns.values.items() if len(values) > 1]
    yield "columns", _json_array(names)
    for number, name in enumerate(names):
        codes = np.asarray(columns.codes[name])
        yield f"codes_{number}", np.pad(codes, (0, len(order) - len(codes)))[order]
        yield f"values_{number}", _json_array(list(columns.values[name]))


def _first_seen(values: Array) -> Array:
    """For each value, the first place that has it. `np.unique` would take twice the memory."""
    order = np.argsort(values, kind="stable").astype(np.int32)
    is_first, places = _differs_from_last(values[order]), np.empty_like(order)
    places[order] = order[is_first][np.cumsum(is_first, dtype=np.int32) - 1]
    return places


def _differs_from_last(values: Array) -> Array:
    differs = np.ones(len(values), bool)
    differs[1:] = values[1:] != values[:-1]
    return differs


def _json_array(texts: list[str]) -> Array:
    return np.frombuffer(orjson.dumps(texts), np.uint8)


class Classified:
    """What `pack` wrote. A set is one target's items for a tweet, its duplicates and its retweets."""

    def __init__(self, open_file: Callable[[], IO[bytes]]) -> None:
        self._open_file = open_file
        self._remembered: dict[Hashable, Any] = {}
        with open_file() as file, np.load(file) as arrays:
            self.item_ids: Array = arrays["item_ids"]
            self.tweet_ids: Array = arrays["tweet_ids"]
            self.sets: Array = arrays["sets"]
            self.counts_once: Array = arrays["counts_once"]
            self.hours: Array = arrays["hours"]
            self.labels: Array = arrays["labels"]
            self.probabilities: Array = arrays["probabilities"]  # A row for each sentiment.
            self.columns: list[str] = orjson.loads(arrays["columns"].tobytes())
            self._by_item: Array = arrays["by_item"]
            rows = starmap(slice, pairwise(arrays["starts"].tolist()))
            self.rows_of: dict[int, slice] = dict(zip(arrays["targets"].tolist(), rows, strict=True))
        self.has_retweets = not self.counts_once.all()

    def column(self, name: str) -> tuple[list[str], Array]:
        """A meta column's values, and each row's position among them."""
        number = self.columns.index(name)
        with self._open_file() as file, np.load(file) as arrays:
            return orjson.loads(arrays[f"values_{number}"].tobytes()), arrays[f"codes_{number}"]

    def find(self, item_ids: Array) -> Array:
        """Each item's row, or -1."""
        if not len(self.item_ids):
            return np.full(len(item_ids), -1)
        rows = self._by_item.take(np.searchsorted(self.item_ids, item_ids, sorter=self._by_item), mode="clip")
        return np.where(self.item_ids[rows] == item_ids, rows, -1)

    def remember[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """For what follows from these arrays alone, which never change."""
        value: T | None = self._remembered.get(key)
        if value is None:
            if len(self._remembered) >= REMEMBERED:
                self._remembered.clear()
            value = self._remembered[key] = compute()
        return value
