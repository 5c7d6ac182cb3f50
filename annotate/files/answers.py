"""The labels and marked words of one chunk of a file."""

from collections import defaultdict
from collections.abc import Iterable

import orjson

from annotate.bulk import chunks, insert_rows, update_rows
from annotate.files.items import KnownItem
from annotate.files.tweets import Known
from annotate.judgments import answers_changed
from annotate.models import Annotator, Import, Judgment, Marks
from annotate.readers.record import Span


class Annotators:
    """Names that differ only in letter case are one person's, as a spreadsheet's autocorrect makes them differ."""

    def __init__(self, source: Import) -> None:
        self.annotators = source.project.annotators
        self.ids = dict(self.annotators.order_by("-pk").values_list("name", "pk"))
        self.folded = {name.casefold(): pk for name, pk in self.ids.items()}

    def id_of(self, name: str) -> int:
        name = name or Annotator.IMPORTED
        if name not in self.ids:
            if name.casefold() not in self.folded:
                self.folded[name.casefold()] = self.annotators.get_or_create(name=name)[0].pk
            self.ids[name] = self.folded[name.casefold()]
        return self.ids[name]


class Judgments:
    def __init__(self, source: Import, items: Iterable[KnownItem]) -> None:
        self.source = source
        by_pk = {item.pk: item for item in items if item.pk}
        self.history: set[tuple[KnownItem, int, str]] = set()
        # Judgments that a new answer would replace.
        self.standing: dict[tuple[KnownItem, int], list[tuple[int, bool]]] = defaultdict(list)
        for pks in chunks(by_pk):
            stored = Judgment.objects.filter(item_id__in=pks)
            for pk, item_id, who, label, is_blind in stored.values_list(
                "pk", "item_id", "annotator_id", "label", "is_blind"
            ):
                self.history.add((by_pk[item_id], who, label))
                self.standing[by_pk[item_id], who].append((pk, is_blind))
        # These have answers, and a reviewer has seen a model's: a new one may be a correction that the model prompted.
        self.reviewed = {item for item, _ in self.standing if item.model_shown}
        self.new: list[tuple[KnownItem, int, str]] = []
        self.labelled: dict[KnownItem, None] = {}

    def add(self, item: KnownItem, annotator_id: int, label: str) -> None:
        self.labelled[item] = None
        if (answer := (item, annotator_id, label)) not in self.history:
            self.history.add(answer)
            self.new.append(answer)
            item.answers[annotator_id] = label

    def write(self) -> None:
        replaced = [
            (False, is_blind and item in self.reviewed, pk)
            for (item, who), earlier in self.standing.items()
            if who in item.answers
            for pk, is_blind in earlier
        ]
        update_rows(Judgment, ("is_current", "is_blind"), replaced)
        origin, rows = (self.source.project_id, self.source.pk), []
        for item, who, label in self.new:
            is_current = item.answers[who] == label
            rows.append((*origin, item.pk, who, label, is_current, is_current and item not in self.reviewed))
        columns = ("project_id", "source_id", "item_id", "annotator_id", "label", "is_current", "is_blind")
        insert_rows(Judgment, columns, rows)
        for pks in chunks(item.pk for item in self.labelled if item.answers and not item.is_new):
            answers_changed(self.source.project, pks)


class MarkedWords:
    """As with labels, marks that an annotator gave before add nothing, and new ones become current."""

    def __init__(self, source: Import, tweets: Iterable[Known]) -> None:
        self.source = source
        by_pk = {tweet.pk: tweet for tweet in tweets if tweet.pk}
        self.known = {
            (by_pk[marks.tweet_id], marks.annotator_id): marks
            for pks in chunks(by_pk)
            for marks in Marks.objects.filter(tweet_id__in=pks)
        }
        self.changed: dict[tuple[Known, int], Marks] = {}
        self.count = 0

    def add(self, tweet: Known, annotator_id: int, spans: list[Span]) -> None:
        words, marks = [list(span) for span in spans], self.known.get((tweet, annotator_id))
        if marks is None:
            marks = self.known[tweet, annotator_id] = Marks(annotator_id=annotator_id)
        elif words in (marks.words, *(earlier for _, earlier in marks.history)):
            return
        else:
            marks.history.append([marks.source_id, marks.words])
        marks.words, marks.source_id = words, self.source.pk
        self.changed[tweet, annotator_id] = marks
        self.count += 1

    def write(self) -> None:
        columns, updates, inserts = ("source_id", "words", "history"), [], []
        for (tweet, annotator_id), marks in self.changed.items():
            values = (self.source.pk, orjson.dumps(marks.words).decode(), orjson.dumps(marks.history).decode())
            if marks.pk:
                updates.append((*values, marks.pk))
            else:
                inserts.append((*values, self.source.project_id, tweet.pk, annotator_id))
        update_rows(Marks, columns, updates)
        insert_rows(Marks, (*columns, "project_id", "tweet_id", "annotator_id"), inserts)
