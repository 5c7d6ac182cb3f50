"""The arrays of a text run's relaxation, in its folder. They hold ids and probabilities, never a text or a name."""

import io
from bisect import bisect, bisect_left
from collections.abc import Iterable

import numpy as np
from django.core.files import File
from django.core.files.storage import default_storage

from classify.models import Run
from graph.relaxation.links import look_up
from graph.relaxation.record import Record
from graph.relaxation.tweets import NOBODY


def _path(run: Run, name: str) -> str:
    return f"{run.folder}/graph/{name}.npy"


def save_arrays(run: Run, arrays: Iterable[tuple[str, np.ndarray]]) -> None:
    for name, values in arrays:
        np.save(content := io.BytesIO(), values, allow_pickle=False)
        default_storage.save(_path(run, name), File(content))


class StoredRecord(Record):
    """Maps the files into memory, so a page reads only the bytes that it needs."""

    def __init__(self, run: Run) -> None:
        super().__init__(lambda name: np.asarray(np.load(default_storage.path(_path(run, name)), mmap_mode="r")))
        self.item_ids, self.tweet_ids, self.target_ids = map(self.load, ("item_ids", "tweet_ids", "target_ids"))
        self.relaxed = self.load("relaxed")

    def node_of_item(self, item_id: int) -> int | None:
        node = int(look_up(self.item_ids, np.array([item_id]))[0])
        return None if node == NOBODY else node

    def node_of_context(self, tweet_id: int, target_id: int) -> int | None:
        """Context nodes are in the order of their tweets."""
        context = range(self.graph.n_items, len(self.graph))
        of_tweet = context[
            bisect_left(context, tweet_id, key=self.tweet_id) : bisect(context, tweet_id, key=self.tweet_id)
        ]
        return next((node for node in of_tweet if self.target_id(node) == target_id), None)

    def tweet_id(self, node: int) -> int:
        return int(self.tweet_ids[self.graph.tweet[node]])

    def target_id(self, node: int) -> int:
        return int(self.target_ids[self.graph.target[node]])

    def item_id(self, node: int) -> int | None:
        return int(self.item_ids[node]) if node < self.graph.n_items else None
