"""Each tweet's parse, kept in the storage for every target, model and run.

A shard holds the parses of a range of tweet ids, and a parse is found in it by its own text, so it cannot be served
for another. Nothing is locked: a shard that is damaged, or lost to another writer, only has to be parsed again.
"""

import zlib
from collections import defaultdict, deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from typing import Protocol

from django.core.files.storage import default_storage

from annotate.models import Tweet
from annotate.storage import delete_folder, project_path, read_bytes, write_bytes
from classify.linguistics import parses
from classify.linguistics.parses import Parse

SHARD = 500
# Enough to keep every core parsing, and little enough to hold in memory and write in one transaction.
BATCH = 2000

Parses = dict[str, Parse]


class HasText(Protocol):
    @property
    def tweet_id(self) -> int: ...

    @property
    def text(self) -> str: ...


def in_batches[Row: HasText](rows: Iterable[Row]) -> Iterator[list[Row]]:
    """Rows come in order of tweet, and a batch ends with a shard, which is then read and written only once."""
    batch: list[Row] = []
    for row in rows:
        if len(batch) >= BATCH and row.tweet_id // SHARD != batch[-1].tweet_id // SHARD:
            yield batch
            batch = []
        batch.append(row)
    if batch:
        yield batch


def with_parses[Row: HasText](project_id: int, rows: Iterable[Row]) -> Generator[tuple[list[Row], Parses]]:
    """Yield batches of the rows, each with its texts' parses."""
    return parsed(project_id, in_batches(rows))


def parsed[Row: HasText](project_id: int, batches: Iterable[list[Row]]) -> Generator[tuple[list[Row], Parses]]:
    """What the cache lacks is parsed on all cores, a batch ahead of the caller, and kept."""
    from classify.linguistics.parser import parse_batches

    waiting: deque[tuple[list[Row], Parses, dict[int, set[str]]]] = deque()

    def unparsed() -> Iterator[list[str]]:
        for batch in batches:
            found, missing = _look_up(project_id, batch)
            waiting.append((batch, found, missing))
            yield sorted(set().union(*missing.values()) - found.keys())

    with closing(parse_batches(unparsed())) as parsed_batches:
        for new in parsed_batches:
            batch, found, missing = waiting.popleft()
            found.update((parse.text, parse) for parse in new)
            for shard, texts in missing.items():
                _write(project_id, shard, _read(project_id, shard) | {text: found[text] for text in texts})
            yield batch, found


def forget(project_id: int, tweet_ids: Iterable[int]) -> None:
    """Drop the parses of tweets that were just deleted, and with them all that an earlier parser left."""
    with suppress(FileNotFoundError):
        for version in set(default_storage.listdir(project_path(project_id, "parses"))[0]) - {parses.version()}:
            delete_folder(project_path(project_id, "parses", version))
    for shard in {tweet_id // SHARD for tweet_id in tweet_ids}:
        if default_storage.exists(_path(project_id, shard)):
            _write(project_id, shard, _read(project_id, shard))


def _look_up(project_id: int, batch: Sequence[HasText]) -> tuple[Parses, dict[int, set[str]]]:
    wanted = defaultdict(set)
    for row in batch:
        wanted[row.tweet_id // SHARD].add(row.text)
    found, missing = {}, {}
    for shard, texts in wanted.items():
        stored = _read(project_id, shard)
        found.update({text: stored[text] for text in texts & stored.keys()})
        if lacking := texts - stored.keys():
            missing[shard] = lacking
    return found, missing


def _path(project_id: int, shard: int) -> str:
    return project_path(project_id, "parses", parses.version(), shard)


def _read(project_id: int, shard: int) -> Parses:
    try:
        return {parse.text: parse for parse in parses.loads(read_bytes(_path(project_id, shard)))}
    except FileNotFoundError, zlib.error:
        return {}


def _write(project_id: int, shard: int, content: Parses) -> None:
    """The check follows the write, so that a tweet erased at any moment before it does not stay behind."""
    write_bytes(_path(project_id, shard), parses.dumps(content.values()))
    tweets = Tweet.objects.filter(pk__range=(shard * SHARD, (shard + 1) * SHARD - 1)).values_list("project_id", "text")
    kept = content.keys() & {text for owner, text in tweets if owner == project_id}
    if len(kept) < len(content):
        _write(project_id, shard, {text: content[text] for text in kept})
