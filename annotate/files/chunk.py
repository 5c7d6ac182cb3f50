"""What a row becomes. A chunk of rows is worked out in memory, in the file's order, and then written at once."""

from annotate.bulk import insert_rows
from annotate.files.answers import Annotators, Judgments, MarkedWords
from annotate.files.items import Items
from annotate.files.receipt import Receipt
from annotate.files.samples import add_to_sample
from annotate.files.tweets import Tweets
from annotate.models import Import, Item, RejectedRow
from annotate.readers.reading import EXCERPT, printable
from annotate.readers.record import Note, Record, Rejection, RowError

# What the `source` column of an export of final labels holds.
FINAL_SOURCES = tuple(Item.Source.values)
# An entry, and the sheet or zip member that it is in.
Placed = tuple[Record | Rejection | Note, str]


class Chunk:
    """Use within one transaction that holds the project's lock."""

    def __init__(self, source: Import, entries: list[Placed], receipt: Receipt) -> None:
        self.source, self.entries, self.receipt = source, entries, receipt
        records = [entry for entry, _ in entries if isinstance(entry, Record)]
        self.tweets = Tweets(source, records, receipt)
        stored = list(self.tweets.known.values())
        self.items = Items(source, records, stored)
        has_answers = any(record.answers for record in records)
        self.annotators = Annotators(source)
        self.judgments = Judgments(source, self.items.known.values() if has_answers else (), receipt)
        self.marks = MarkedWords(source, stored if has_answers else (), receipt)

    def load(self) -> None:
        receipt, rejected = self.receipt, []
        for entry, place in self.entries:
            if isinstance(entry, Record):
                try:
                    self._add(entry)
                except RowError as error:
                    entry = Rejection(entry.line, str(error), (entry.text or "")[:EXCERPT])
            if isinstance(entry, Rejection):
                rejected.append((self.source.pk, printable(place), *entry))
            elif isinstance(entry, Note):
                receipt.note(printable(entry.message), entry.line)
        for writer in (self.tweets, self.items, self.judgments, self.marks):
            writer.write()
        insert_rows(RejectedRow, ("source_id", "place", "line", "reason", "content"), rejected)
        if self.source.sample:
            add_to_sample(self.source, [item.pk for item in self.judgments.labelled])
        receipt.entries += len(self.entries)
        receipt.rejected += len(rejected)
        receipt.items += self.items.count
        receipt.judgments += len(self.judgments.new)
        receipt.marks += self.marks.count
        receipt.save(self.source)

    def _add(self, record: Record) -> None:
        # Both checks come before any change, so that a rejected row leaves nothing.
        self.tweets.check(record)
        label_target = self.items.label_target(record)
        before = self._additions()
        tweet, is_new = self.tweets.add(record)
        if record.target:
            self.items.given(tweet, record.target, record.mentions)
        elif not tweet.is_context and not record.context:
            self.items.add_mentioned(tweet)
        for name, label, words, target in record.answers:
            annotator_id = self.annotators.id_of(name)
            if label:
                item = self.items.given(tweet, target or label_target)
                is_final = not name and record.meta.get("source") in FINAL_SOURCES
                self.judgments.add(item, annotator_id, label, record.line, is_final=is_final)
            if words is not None:
                self.marks.add(tweet, annotator_id, words)
        if is_new or self._additions() > before:
            self.receipt.added += 1
        else:
            self.receipt.duplicates += 1
        for message in record.notes:
            self.receipt.note(printable(message), record.line)

    def _additions(self) -> int:
        return self.items.count + len(self.judgments.new) + self.marks.count
