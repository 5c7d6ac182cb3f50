"""The items of one chunk of a file."""

from dataclasses import dataclass, field
from functools import cache, lru_cache

import orjson

from annotate.bulk import chunks, insert_and_number
from annotate.files.tweets import Known
from annotate.final_labels import COLUMNS as LABEL_COLUMNS
from annotate.final_labels import first_labels
from annotate.mentions import MentionFinder, name_key
from annotate.models import Import, Item, Target
from annotate.readers.record import Record, RowError, Span


@dataclass(slots=True, eq=False)
class KnownItem:
    # 0 until it is stored.
    pk: int
    is_given: bool
    # Only for an item that this chunk adds.
    spans: list[Span] | None = None
    model_shown: bool = False
    final_label: str = ""
    # The latest label that this chunk adds, by annotator.
    answers: dict[int, str] = field(default_factory=dict)

    @property
    def is_new(self) -> bool:
        return self.spans is not None


@lru_cache(maxsize=4096)
def _finder(names: tuple[str, ...]) -> MentionFinder:
    return MentionFinder(names)


class Items:
    def __init__(self, source: Import, records: list[Record], tweets: list[Known]) -> None:
        self.source = source
        targets = Target.objects.filter(project_id=source.project_id)
        # Locked, as a search for mentions locks them, so that the two never add the same item.
        declared = list(targets.filter(is_declared=True).order_by("pk").select_for_update(no_key=True))
        self.declared = [(target, _finder(tuple(target.names))) for target in declared]
        self.candidates = [names[0] for names in source.targets] or [target.name for target in declared]
        named = {record.target for record in records} | {each.target for r in records for each in r.answers}
        self.by_key = {name_key(alias): target for target in declared for alias in target.aliases}
        self.by_key |= {target.key: target for target in declared}
        # A target's own name goes before another's alias, or its items would come in a second time.
        for keys in chunks({name_key(name) for name in (*named, Target.OVERALL)} - {each.key for each in declared}):
            self.by_key |= {target.key: target for target in targets.filter(key__in=keys)}
        self.by_name: dict[str, tuple[Target, MentionFinder]] = {}

        by_pk = {tweet.pk: tweet for tweet in tweets if tweet.pk}
        columns = ("tweet_id", "target__key", "pk", "is_given", "model_shown", "final_label")
        self.known = {
            (by_pk[tweet_id], key): KnownItem(pk, is_given, None, *state)
            for pks in chunks(by_pk)
            for tweet_id, key, pk, is_given, *state in Item.objects.filter(tweet_id__in=pks).values_list(*columns)
        }
        self.now_given: list[int] = []
        self.count = 0

    def label_target(self, record: Record) -> str:
        """The target of the row's labels."""
        if record.target or all(answer.target or not answer.label for answer in record.answers):
            return record.target
        if len({name_key(name) for name in self.candidates}) > 1:
            raise RowError(
                "The row has a label but no target, and there are several that it could be about. "
                "Add a target column, or name one target for this file."
            )
        return self.candidates[0] if self.candidates else Target.OVERALL

    def given(self, tweet: Known, name: str, spans: list[Span] | None = None) -> KnownItem:
        """The item that a row names, whether or not the tweet mentions its target."""
        target, finder = self.by_name.get(name) or self._target(name)
        item = self.known.get((tweet, target.key))
        if item is None:
            if spans is None:
                spans = [] if target.key == Target.OVERALL else finder.find(tweet.text)
            item = self.known[tweet, target.key] = KnownItem(0, True, spans)
            self.count += 1
        elif not item.is_given:
            item.is_given = True
            self.now_given.append(item.pk)
        return item

    def add_mentioned(self, tweet: Known) -> None:
        for target, finder in self.declared:
            if (tweet, target.key) not in self.known and (spans := finder.find(tweet.text)):
                self.known[tweet, target.key] = KnownItem(0, False, spans)
                self.count += 1

    def _target(self, name: str) -> tuple[Target, MentionFinder]:
        key = name_key(name)
        target = self.by_key.setdefault(key, Target(project_id=self.source.project_id, key=key, name=name))
        self.by_name[name] = (target, _finder(tuple(target.names)))
        return self.by_name[name]

    def write(self) -> None:
        Target.objects.bulk_create([target for target in self.by_key.values() if target.pk is None])
        target_ids = {target.key: target.pk for target in self.by_key.values()}
        rule = self.source.project.final_label_rule
        label_columns = cache(lambda *answers: first_labels(list(answers), rule))
        new = [(tweet.pk, target_ids[key], item) for (tweet, key), item in self.known.items() if item.is_new]
        origin = (self.source.project_id, self.source.pk)
        rows = [
            (*origin, *ids, item.is_given, orjson.dumps(item.spans).decode(), *label_columns(*item.answers.values()))
            for *ids, item in new
        ]
        columns = ("project_id", "source_id", "tweet_id", "target_id", "is_given", "spans", *LABEL_COLUMNS)
        for (_, _, item), pk in zip(new, insert_and_number(Item, columns, rows), strict=True):
            item.pk = pk
        for pks in chunks(self.now_given):
            Item.objects.filter(pk__in=pks).update(is_given=True)
