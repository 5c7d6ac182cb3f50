"""What a model has already answered, so that classifying again costs only the items that are new or have changed.

An answer is found by a digest of all that the estimator is given. Shards follow those of the parse cache.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from hashlib import blake2b

import numpy as np
import orjson
from django.core.files.storage import default_storage

from annotate.labels import SENTIMENTS
from annotate.storage import delete_folder, read_bytes, write_bytes
from classify.linguistics import parses
from classify.models import Model
from classify.training.parse_cache import SHARD
from classify.training.questions import Question

ENTRY = np.dtype([("digest", "V16"), ("probabilities", "<f8", len(SENTIMENTS))])


class Answers:
    """The probabilities of a batch of questions, each put to the estimator of a fold. Unknown ones are NaN."""

    def __init__(self, model: Model, questions: list[Question], folds: Sequence[int]) -> None:
        self.model, self.questions, self.folds = model, questions, np.array(folds)
        self.entries = np.empty(len(questions), ENTRY)
        self.entries["digest"] = digests = list(map(_digest, questions, folds, strict=True))
        self.probabilities = self.entries["probabilities"]
        self.probabilities[:] = np.nan
        self.rows_of: dict[int, list[int]] = defaultdict(list)
        for row, question in enumerate(questions):
            self.rows_of[question.tweet_id // SHARD].append(row)
        for shard, rows in self.rows_of.items():
            stored = _read(model, shard)
            place = dict(zip(stored["digest"].tolist(), range(len(stored)), strict=True))
            hits = [row for row in rows if digests[row] in place]
            self.probabilities[hits] = stored["probabilities"][[place[digests[row]] for row in hits]]
        self.is_new = np.isnan(self.probabilities[:, 0])

    def keep(self) -> None:
        for shard, rows in self.rows_of.items():
            if len(new := self.entries[rows][self.is_new[rows]]):
                write_bytes(_path(self.model, shard), _read(self.model, shard).tobytes() + new.tobytes())


def forget(models: Iterable[Model]) -> None:
    for model in models:
        delete_folder(f"{model.folder}/answers")


def _digest(question: Question, fold: int) -> bytes:
    given = orjson.dumps((question.text, question.target, question.spans, fold))
    return blake2b(given, digest_size=ENTRY["digest"].itemsize).digest()


def _path(model: Model, shard: int) -> str:
    return f"{model.folder}/answers/{parses.version()}/{shard}"


def _read(model: Model, shard: int) -> np.ndarray:
    path = _path(model, shard)
    return np.frombuffer(read_bytes(path) if default_storage.exists(path) else b"", ENTRY)
