"""The archive that X gives the owner of an account. It also holds their messages, which are never opened."""

import json
import re
import shutil
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import IO, Any

from annotate.readers import x_v1
from annotate.readers.containers import Part, members
from annotate.readers.dates import parse_time
from annotate.readers.json_values import values
from annotate.readers.record import FileError, Record, Rejection

NAME = "X archive"
TWEETS, NOTES, ACCOUNT = (
    re.compile(rf"(^|/){name}(-part\d+)?\.js$").search for name in ("tweets?", "note-tweet", "account")
)
HANDLES = re.compile(r"^(@\w+\s+)*")


def recognises(value: dict[str, Any]) -> bool:
    return isinstance(tweet := value.get("tweet"), dict) and "id_str" in tweet


def records(value: dict[str, Any]) -> Iterator[Record]:
    yield x_v1.tweet(value["tweet"])


def is_archive(archive: zipfile.ZipFile) -> bool:
    return any(TWEETS(name) or ACCOUNT(name) for name in archive.namelist())


class Account:
    """What the archive knows of its tweets outside the tweets' own files."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        try:
            self.name = next((str(value["username"]) for value in _objects(members(archive, ACCOUNT), "account")), "")
            self.long_posts: dict[datetime | None, list[str]] = defaultdict(list)
            for note in _objects(members(archive, NOTES), "noteTweet"):
                self.long_posts[parse_time(note["createdAt"][:19])].append(str(note["core"]["text"]))
        except LookupError, TypeError, ValueError:
            raise FileError("The archive's account.js or note-tweet.js is damaged.") from None

    def complete(self, record: Record) -> None:
        record.author = record.author or self.name
        for whole in self.long_posts.get(record.created_at, ()):
            # A reply opens with handles that the long copy leaves out, and links are shortened in one copy only.
            text = record.text or ""
            cut, body = HANDLES.sub("", text), HANDLES.sub("", whole)
            if cut and body.startswith(re.split("http|…", cut)[0][:30].strip()):
                record.text = text.removesuffix(cut) + body
                return


def _objects(parts: list[Part], key: str) -> Iterator[dict[str, Any]]:
    for part in parts:
        yield from (entry[1][key] for entry in values(part) if not isinstance(entry, Rejection))


def copy_without_private_data(archive: zipfile.ZipFile, destination: IO[bytes]) -> None:
    """All that is kept of an uploaded archive until it is imported: the posts and the account's name."""
    with zipfile.ZipFile(destination, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        copy.writestr("account.js", json.dumps([{"account": {"username": Account(archive).name}}]))
        for part in members(archive, lambda name: TWEETS(name) or NOTES(name)):
            with part.open() as source, copy.open(part.name, "w", force_zip64=True) as member:
                shutil.copyfileobj(source, member)
