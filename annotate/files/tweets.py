"""The tweets of one chunk of a file: which are new, which are known, and which clash."""

from dataclasses import dataclass
from typing import Any

import orjson
from django.db import connection

from annotate.bulk import chunks, insert_and_number, listed, update_rows
from annotate.corpus.search import index_tweets
from annotate.files.groups import is_retweet, own_key
from annotate.files.receipt import Receipt
from annotate.models import Import, Tweet, TweetWords
from annotate.readers.record import Record, RowError, check_words

COLUMNS = (
    *("post_id", "text", "author", "created_at", "lang", "reply_to", "retweet_of", "quote_of", "meta"),
    *("is_context", "is_retweet", "group_key", "source_id"),
)


@dataclass(slots=True, eq=False)
class Known:
    # 0 until it is stored.
    pk: int
    text: str
    is_context: bool
    source_id: int | None
    # What is to be written, if anything.
    record: Record | None = None


class Tweets:
    def __init__(self, source: Import, records: list[Record], receipt: Receipt) -> None:
        self.source, self.receipt = source, receipt
        self.is_sqlite = connection.vendor == "sqlite"
        self.stored = Tweet.objects.filter(project_id=source.project_id)
        wanted = {record.id for record in records} | {inner.id for record in records for inner in record.embedded}
        wanted.update(record.retweet_of for record in records if record.text == "")
        columns = ("post_id", "pk", "text", "is_context", "source_id")
        self.known = {
            row[0]: Known(*row[1:])
            for post_ids in chunks(wanted)
            for row in self.stored.filter(post_id__in=listed(post_ids)).values_list(*columns)
        }
        for earlier_id in {known.source_id for known in self.known.values()}:
            receipt.build_on(earlier_id, source)

    def check(self, record: Record) -> None:
        known = self.known.get(record.id)
        if known is None:
            if record.text is None:
                raise RowError(f"The row has no text, and the project has no tweet with the id {record.id}.")
        elif record.text and record.text != known.text and not known.is_context and not record.context:
            raise RowError(f"The id {record.id} already belongs to a tweet with another text.")
        elif record.text is None:
            check_words(record, known.text)

    def add(self, record: Record) -> tuple[Known, bool]:
        """The row's tweet, and whether it or a tweet inside it was new."""
        is_new = False
        for inner in record.embedded:
            is_new |= self._add_one(inner, as_context=True)
        is_new |= self._add_one(record, as_context=record.context and not record.answers and not record.target)
        return self.known[record.id], is_new

    def _add_one(self, record: Record, *, as_context: bool) -> bool:
        known = self.known.get(record.id)
        if known is None:
            original = self.known.get(record.retweet_of)
            text = record.text or (original.text if original else "")
            self.known[record.id] = Known(0, text, as_context, self.source.pk, record)
        elif known.is_context and not as_context:
            if record.text is None:
                record = known.record or self._as_stored(known)
            elif len(record.text) >= len(known.text) or any(answer.words for answer in record.answers):
                known.text = record.text
            known.is_context, known.record = False, record
            self.receipt.context -= known.source_id == self.source.pk
        else:
            return False
        if as_context:
            self.receipt.context += 1
        else:
            self.receipt.tweets += 1
            self.receipt.replies += bool(record.reply_to)
            self.receipt.reposts += is_retweet(record.text or "", record.retweet_of)
            self.receipt.quotes += bool(record.quote_of)
        return True

    def _as_stored(self, known: Known) -> Record:
        post_id, *values = self.stored.values_list(*COLUMNS[:9]).get(pk=known.pk)
        return Record(post_id, *values)

    def write(self) -> None:
        changed = [(known, known.record) for known in self.known.values() if known.record]
        promoted = [(known, record) for known, record in changed if known.pk]
        new = [(known, record) for known, record in changed if not known.pk]
        rows = [(*self._row(known, record), self.source.project_id) for known, record in new]
        for (known, _), pk in zip(new, insert_and_number(Tweet, (*COLUMNS, "project_id"), rows), strict=True):
            known.pk = pk
        if promoted:
            rows = [(*self._row(known, record), self._earlier(known), known.pk) for known, record in promoted]
            update_rows(Tweet, (*COLUMNS, "context_source_id"), rows)
            TweetWords.objects.filter(pk__in=[known.pk for known, _ in promoted]).delete()
        index_tweets([(known.pk, known.text) for known, _ in changed])

    def _earlier(self, known: Known) -> int | None:
        return None if known.source_id == self.source.pk else known.source_id

    def _row(self, known: Known, record: Record) -> tuple[Any, ...]:
        time = record.created_at
        return (
            record.id,
            known.text,
            record.author,
            # What Django would store, since the time is in UTC already.
            time and (str(time)[:-6] if self.is_sqlite else time),
            record.lang,
            record.reply_to,
            record.retweet_of,
            record.quote_of,
            orjson.dumps(record.meta).decode() if record.meta else "{}",
            known.is_context,
            is_retweet(known.text, record.retweet_of),
            own_key(known.text, record.id),
            self.source.pk,
        )
