"""What the Corpus page shows. Batches and exports take the same filter, from the same query string."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.db.models import Exists, F, Max, Min, OuterRef, Q, QuerySet
from django.http import QueryDict

from annotate.corpus.search import MAX_QUERY_LENGTH, matching
from annotate.labels import NAMES
from annotate.models import Item, Project, Tweet
from annotate.paging import ALL_KEYS, NEARBY, PAGE_SIZE, Keys, Page, page_nearby
from annotate.query_strings import cleaned

ANSWERED = Q(answer_count__gt=0)
# Each state repeats the condition of a partial index, or SQLite would not use it.
LABELLED = ~Q(final_label="")
LABEL_STATES = {
    "labelled": ("Has a final label", LABELLED),
    "unlabelled": ("Has no answer", Q(answer_count=0, final_label="")),
    "disputed": ("Annotators differ", Q(disagreement__gt=0)),
    "undecided": ("Answers, but no final label", ANSWERED & Q(final_label="")),
    **{label: (name, LABELLED & Q(final_label=label)) for label, name in NAMES.items()},
}


class CorpusFilter(forms.Form):
    q = forms.CharField(required=False, max_length=MAX_QUERY_LENGTH)
    target = forms.IntegerField(required=False)
    label = forms.ChoiceField(required=False, choices=[(state, name) for state, (name, _) in LABEL_STATES.items()])
    author = forms.CharField(required=False)
    source = forms.IntegerField(required=False, help_text="An Import")

    def __init__(self, project: Project, query: Mapping[str, Any]) -> None:
        super().__init__(query)
        self.project = project
        cleaned(self)

    @property
    def chosen(self) -> dict[str, Any]:
        """The filters in use, fit for a query string or a job's arguments."""
        return {field: value for field, value in self.cleaned_data.items() if value not in ("", None)}

    def tweets(self, keys: Keys = ALL_KEYS) -> QuerySet[Tweet]:
        """Leaves out those that are only context. Right only for tweets with these `keys`."""
        tweets = self.project.tweets.all()
        if keys != ALL_KEYS and self.chosen and "author" not in self.chosen:
            # Adding 0 hides the project's index, which SQLite would walk from a cursor instead of going to the matches.
            tweets = Tweet.objects.alias(owner=F("project_id") + 0).filter(owner=self.project.pk)
        tweets = tweets.filter(self._on_tweets("", keys), is_context=False)
        if is_nearby := keys[1] - keys[0] <= NEARBY:
            tweets = tweets.filter(pk__range=keys)
        if not (on_items := self._on_items()):
            return tweets
        # Look at each tweet's items where the tweets are few or most will match. Otherwise start from the items.
        if is_nearby or (self.chosen.get("label") == "unlabelled" and "target" not in self.chosen):
            return tweets.filter(Exists(Item.objects.filter(on_items, tweet=OuterRef("pk"))))
        return tweets.filter(pk__in=self.project.items.filter(on_items).values("tweet_id"))

    def page(self, query: QueryDict, size: int = PAGE_SIZE) -> Page[Tweet]:
        return page_nearby(self.tweets, query, _first_key(self.project.tweets.all()), size)

    def items(self, keys: Keys = ALL_KEYS) -> QuerySet[Item]:
        """Right only for items with these `keys`."""
        items, tweet_keys = self.project.items.all(), ALL_KEYS
        if "author" in self.chosen:  # Start from the author's few tweets, which are all the project's.
            items = Item.objects.filter(tweet__in=self.project.tweets.filter(author=self.chosen["author"]))
        if keys[1] - keys[0] <= NEARBY:
            items = items.filter(pk__range=keys)
            ends = Item.objects.filter(pk__range=keys).aggregate(Min("tweet_id", default=0), Max("tweet_id", default=0))
            tweet_keys = tuple(ends.values())
        return items.filter(self._on_tweets("tweet__", tweet_keys), self._on_items())

    def page_of_items(self, query: QueryDict, size: int) -> Page[Item]:
        first_key = _first_key(self.project.items.all())
        return page_nearby(lambda keys: self.items(keys).select_related("tweet", "target"), query, first_key, size)

    def _on_tweets(self, path: str, keys: Keys = ALL_KEYS) -> Q:
        exact = {path + field: self.chosen[field] for field in ("author", "source") if field in self.chosen}
        return matching(self.cleaned_data["q"], f"{path}pk", keys) & Q(**exact)

    def _on_items(self) -> Q:
        on_target = Q(target_id=self.chosen["target"]) if "target" in self.chosen else Q()
        return on_target & LABEL_STATES[self.chosen["label"]][1] if "label" in self.chosen else on_target


def _first_key(rows: QuerySet[Any]) -> int:
    return rows.order_by("pk").values_list("pk", flat=True).first() or 0
