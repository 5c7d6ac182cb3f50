"""The tweets behind a figure."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
from django import forms
from django.http import QueryDict

from annotate.agreement.marks import compared_marks
from annotate.agreement.readings import KIND_NAMES
from annotate.agreement.study import Study
from annotate.labels import ANSWERS, CODES, NAMES
from annotate.models import Annotator, Item, Marks, Tweet
from annotate.paging import page_by_key
from annotate.query_strings import one_of, read_query
from annotate.statistics.answers import Integers
from annotate.statistics.overall import KINDS, disagreeing_pairs
from annotate.statistics.pairs import shared
from annotate.statistics.people import against_consensus, others_tallies

PAGE_SIZE = 25
NAMED = 5  # An item with more answers than this has them counted.


@dataclass(frozen=True)
class Listing:
    title: str
    item_ids: Integers  # Ascending.
    beside: tuple[Annotator, ...] = ()  # Whose answers to show by name. The others' are counted.


def overall_listing(study: Study, query: QueryDict) -> Listing:
    chosen = read_query(query, kind=one_of("any", *KINDS), label=one_of(*study.selection.labels))
    tallies, items = study.answers.tallies, study.answers.item[study.answers.first]
    if label := chosen["label"]:
        return Listing(f"Someone said “{NAMES[label].lower()}”", items[tallies[:, CODES[label]] > 0])
    if chosen["kind"] == "any":
        return Listing("Annotators differ", items[disagreeing_pairs(tallies).any(1)])
    if kind := chosen["kind"]:
        return Listing(KIND_NAMES[kind], items[disagreeing_pairs(tallies)[:, KINDS.index(kind)] > 0])
    return Listing("Items with two or more answers", items)


def pair_listing(study: Study, first: Annotator, second: Annotator, query: QueryDict) -> Listing:
    chosen = read_query(query, first=one_of(*study.selection.labels), second=one_of(*study.selection.labels))
    mine, theirs = shared(study.answers, first.pk, second.pk)
    items, mine, theirs = study.answers.item[mine], study.answers.code[mine], study.answers.code[theirs]
    if not (chosen["first"] and chosen["second"]):
        return Listing("Where they differ", items[mine != theirs], (first, second))
    title = " and ".join(
        f"{annotator.name} said “{NAMES[label].lower()}”"
        for annotator, label in zip((first, second), chosen.values(), strict=True)
    )
    in_cell = (mine == CODES[chosen["first"]]) & (theirs == CODES[chosen["second"]])
    return Listing(title, items[in_cell], (first, second))


def person_listing(study: Study, annotator: Annotator) -> Listing:
    own = study.answers.annotator == annotator.pk
    exists, agrees = against_consensus(others_tallies(study.answers)[own], study.answers.code[own])
    return Listing("Against the others’ consensus", study.answers.item[own][exists & ~agrees], (annotator,))


def _window(ids: Integers, query: QueryDict) -> list[int]:
    """The few of these ascending ids that `page_by_key` needs, as a database takes only so many."""
    cursor = read_query(query, before=forms.IntegerField(), after=forms.IntegerField())
    if cursor["before"] is not None:
        return ids[ids < cursor["before"]][-PAGE_SIZE - 1 :].tolist()
    return ids[ids > (cursor["after"] or 0)][: PAGE_SIZE + 1].tolist()


def page_of_items(study: Study, listing: Listing, query: QueryDict) -> dict[str, object]:
    items = Item.objects.filter(pk__in=_window(listing.item_ids, query)).select_related("tweet", "target")
    page, answers = page_by_key(items, query, size=PAGE_SIZE), study.answers
    names = dict(study.project.annotators.values_list("pk", "name"))

    def answers_to(item: Item) -> tuple[list[tuple[str, str]], list[tuple[str, int]]]:
        span = slice(*np.searchsorted(answers.item, [item.pk, item.pk + 1]))
        given = dict(zip(answers.annotator[span].tolist(), answers.code[span].tolist(), strict=True))
        by_name = [one.pk for one in listing.beside] or (
            sorted(given, key=names.__getitem__) if len(given) <= NAMED else []
        )
        named = [(names[who], ANSWERS[given.pop(who)]) for who in by_name]
        return named, [(ANSWERS[code], count) for code, count in sorted(Counter(given.values()).items())]

    return {"listing": listing, "page": page, "rows": [(item, *answers_to(item)) for item in page.rows]}


def page_of_marks(study: Study, query: QueryDict) -> dict[str, object]:
    """The tweets in which people marked different words."""
    disputed = np.array([key for key, tweet in study.marked_tweets.items() if tweet.is_disputed], np.int64)
    page = page_by_key(Tweet.objects.filter(pk__in=_window(disputed, query)), query, size=PAGE_SIZE)
    marks: dict[int, list[Marks]] = defaultdict(list)
    shown = compared_marks(study.project, study.selection).filter(tweet__in=page.rows)
    for one in shown.select_related("annotator").order_by("annotator__name"):
        marks[one.tweet_id].append(one)
    return {"count": len(disputed), "page": page, "rows": [(tweet, marks[tweet.pk]) for tweet in page.rows]}
