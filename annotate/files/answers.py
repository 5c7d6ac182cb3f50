"""The labels and marked words of one chunk of a file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import orjson
from django.db.models import Q

from annotate.bulk import chunks, insert_rows, update_rows
from annotate.files.items import KnownItem
from annotate.files.pseudonyms import pseudonyms
from annotate.files.receipt import Receipt
from annotate.files.tweets import Known
from annotate.judgments import answers_changed
from annotate.models import Annotator, Import, Judgment, Marks
from annotate.readers.record import Span

CHANGED_SINCE = "An answer was skipped because its annotator gave it before and has changed it since."
AFTER_A_MODEL = "An answer on an item that was reviewed beside a model's, or is an example, feeds training only."
SEVERAL_LABELS = (
    "One annotator has several labels for an item, and the last stands. If they are about different targets or by "
    "different people, undo the import and give the file a target or an annotator column."
)
NOT_FINAL = "A final label that differs from the project's counts as one more answer. To overrule, adjudicate."


class Annotators:
    """Names that differ only in letter case are one person's, as a spreadsheet's autocorrect makes them differ."""

    def __init__(self, source: Import) -> None:
        self.annotators = source.project.annotators
        self.ids = dict(self.annotators.order_by("-pk").values_list("name", "pk"))
        self.folded = {name.casefold(): pk for name, pk in self.ids.items()}
        # An export for sharing may come back to its own project.
        pseudonym = pseudonyms(source.project, "annotator")
        self.folded = {pseudonym(name): pk for name, pk in self.ids.items()} | self.folded

    def id_of(self, name: str) -> int:
        name = name or Annotator.IMPORTED
        if name not in self.ids:
            if name.casefold() not in self.folded:
                self.folded[name.casefold()] = self.annotators.get_or_create(name=name)[0].pk
            self.ids[name] = self.folded[name.casefold()]
        return self.ids[name]


class Judgments:
    def __init__(self, source: Import, items: Iterable[KnownItem], receipt: Receipt) -> None:
        self.source, self.receipt = source, receipt
        by_pk = {item.pk: item for item in items if item.pk}
        # Each answer that was ever given, and the import that gave it.
        self.history: dict[tuple[KnownItem, int, str], int | None] = {}
        # Judgments that a new answer would replace.
        self.standing: dict[tuple[KnownItem, int], list[tuple[int, bool]]] = defaultdict(list)
        self.current: dict[tuple[KnownItem, int], str] = {}
        for pks in chunks(by_pk):
            stored = Judgment.objects.filter(item_id__in=pks).order_by("pk")
            for pk, item_id, who, label, is_blind, is_current, source_id in stored.values_list(
                "pk", "item_id", "annotator_id", "label", "is_blind", "is_current", "source_id"
            ):
                self.history[by_pk[item_id], who, label] = source_id
                self.standing[by_pk[item_id], who].append((pk, is_blind))
                if is_current:
                    self.current[by_pk[item_id], who] = label
        self.reviewed = {by_pk[pk] for pk in self._reviewed([pk for pk, item in by_pk.items() if item.model_shown])}
        if by_pk:
            examples = source.project.decisions.filter(is_example=True).values_list("item_id", flat=True)
            self.reviewed |= {by_pk[pk] for pk in examples if pk in by_pk}
        self.new: list[tuple[KnownItem, int, str]] = []
        self.labelled: dict[KnownItem, None] = {}

    def _reviewed(self, shown: list[int]) -> Iterator[int]:
        """Where a model's answer was shown beside people's, a new one may be a correction that it prompted."""
        counting = Judgment.objects.filter(Q(is_current=True) | Q(is_blind=True), purpose=Judgment.Purpose.LABEL)
        for pks in chunks(shown):
            earlier = counting.filter(item_id__in=pks).exclude(source__job_id=self.source.job_id)
            yield from earlier.values_list("item_id", flat=True)

    def add(self, item: KnownItem, annotator_id: int, label: str, line: int, *, is_final: bool = False) -> None:
        """A label that `is_final` comes from an export of final labels, and is no one's further opinion."""
        self.labelled[item] = None
        if is_final and label == item.final_label:
            return
        current = item.answers.get(annotator_id) or self.current.get((item, annotator_id))
        if (answer := (item, annotator_id, label)) in self.history:
            self.receipt.build_on(self.history[answer], self.source)
            if label != current:
                self.receipt.note(CHANGED_SINCE, line)
            return
        if current and self.history[item, annotator_id, current] == self.source.pk:
            self.receipt.note(SEVERAL_LABELS, line)
        self.history[answer] = self.source.pk
        self.new.append(answer)
        item.answers[annotator_id] = label
        if item in self.reviewed:
            self.receipt.note(AFTER_A_MODEL, line)
        if is_final and item.final_label:
            self.receipt.note(NOT_FINAL, line)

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

    def __init__(self, source: Import, tweets: Iterable[Known], receipt: Receipt) -> None:
        self.source, self.receipt = source, receipt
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
        elif givers := [giver for giver, same in (*marks.history, (marks.source_id, marks.words)) if same == words]:
            self.receipt.build_on(givers[-1], self.source)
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
