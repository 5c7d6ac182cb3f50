"""What an encoder made of each item, kept in the storage for every later model and run.

An encoding is found by a digest of all that the encoder is given. Shards follow those of the parse cache.
"""

import io
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from hashlib import blake2b

import numpy as np
import orjson
from django.core.files.storage import default_storage

from annotate.bulk import chunks
from annotate.models import Tweet
from annotate.storage import project_path, read_bytes, write_bytes
from classify.jiang.examples import Example
from classify.linguistics import parses
from classify.training.kinds import Encoding
from classify.training.parse_cache import SHARD, Parses
from classify.training.questions import Question

FOLDER = "encodings"
DIGEST = 16
# How many are encoded between two chances to cancel.
PART = 128
# Encodings by a tweet's id and a digest.
Shard = dict[tuple[int, bytes], bytes]


def examples(
    project_id: int,
    estimator: object,
    questions: Sequence[Question],
    parsed: Parses,
    report: Callable[[int], None] = lambda done: None,
) -> list[Example]:
    """The questions as the estimator takes them: with their encodings, if it has any."""
    found = [question.example(parsed) for question in questions]
    if not isinstance(estimator, Encoding):
        return found
    folder = project_path(project_id, FOLDER, f"{estimator.encoding_key()}-{parses.version()}")
    rows_of = defaultdict(list)
    for row, question in enumerate(questions):
        rows_of[question.tweet_id // SHARD].append(row)
    for shard, rows in rows_of.items():
        path, keys = f"{folder}/{shard}", {row: _key(questions[row]) for row in rows}
        known = _read(path)
        if missing := {key: found[row] for row, key in keys.items() if key not in known}:
            # Texts of like length need little padding.
            for part in chunks(sorted(missing, key=lambda key: len(missing[key].parse.words)), PART):
                report(rows[0])
                known.update(zip(part, estimator.encode([missing[key] for key in part]), strict=True))
            _write(path, _read(path) | known)
        for row, key in keys.items():
            found[row] = found[row]._replace(encoding=known[key])
    return found


def forget(project_id: int, tweet_ids: Iterable[int]) -> None:
    """Drop the encodings of tweets that were just deleted."""
    shards = {tweet_id // SHARD for tweet_id in tweet_ids}
    with suppress(FileNotFoundError):
        for encoder in default_storage.listdir(project_path(project_id, FOLDER))[0]:
            for path in filter(default_storage.exists, (project_path(project_id, FOLDER, encoder, n) for n in shards)):
                _write(path, _read(path))


def _key(question: Question) -> tuple[int, bytes]:
    given = orjson.dumps((question.text, question.target, question.spans))
    return question.tweet_id, blake2b(given, digest_size=DIGEST).digest()


def _read(path: str) -> Shard:
    """A shard that is damaged, or lost to another writer, only has to be encoded again."""
    try:
        rows = np.load(io.BytesIO(read_bytes(path)), allow_pickle=False).tolist()
    except FileNotFoundError, ValueError, EOFError:
        return {}
    return {(tweet_id, digest): encoding for tweet_id, digest, encoding in rows}


def _write(path: str, content: Shard) -> None:
    """The check follows the write, so that a tweet erased at any moment before it does not stay behind."""
    if not content:
        default_storage.delete(path)
        return
    entry = [("tweet", "<i8"), ("digest", f"V{DIGEST}"), ("encoding", f"V{len(next(iter(content.values())))}")]
    np.save(stream := io.BytesIO(), np.array([(*key, value) for key, value in content.items()], entry))
    write_bytes(path, stream.getvalue())
    alive = set(Tweet.objects.filter(pk__range=(min(content)[0], max(content)[0])).values_list("pk", flat=True))
    if len(kept := {key: value for key, value in content.items() if key[0] in alive}) < len(content):
        _write(path, kept)
