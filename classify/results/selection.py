"""What a Results address asks for."""

from dataclasses import dataclass
from urllib.parse import urlencode

from django import forms
from django.http import QueryDict

from annotate.corpus.search import MAX_QUERY_LENGTH
from annotate.labels import ANSWERS, SENTIMENTS
from annotate.query_strings import cleaned, one_of
from classify.results.groups import Counting

ANY = "any"


@dataclass(frozen=True)
class Selection:
    target: int | None = None
    typed: str = ""  # A target that the project does not have. With neither, each target is a group.
    by: str = ""
    retweets: str = ""
    only: str = ""
    group: str = ""
    first: str = ""  # Two groups to compare.
    second: str = ""
    label: str = ""  # By the model.
    sampled: str = ""  # By people, or ANY.
    word: str = ""
    after: int | None = None
    before: int | None = None

    @property
    def counting(self) -> Counting:
        return Counting(retweets_once=self.retweets == "once", only_sampled=self.only == "sampled")

    @property
    def links(self) -> str:
        """A query string that a group's key completes."""
        kept = {name: value for name in ("target", "typed", "by", "retweets", "only") if (value := getattr(self, name))}
        return f"?{urlencode(kept | {'group' if self.is_one_target else 'target': ''})}"

    @property
    def is_one_target(self) -> bool:
        return bool(self.typed) or self.target is not None

    @property
    def is_pair(self) -> bool:
        return bool(self.first and self.second) and self.first != self.second

    def page_of(self, length: int, size: int) -> tuple[slice, dict[str, str]]:
        """Which part of a list in memory to show, and what components/pager.html needs."""
        start = max(min(self.before, length) - size, 0) if self.before else min(self.after or 0, length)
        stop = min(start + size, length)
        return slice(start, stop), {"before": str(start or ""), "after": str(stop) if stop < length else ""}


class _Form(forms.Form):
    target, after, before = (forms.IntegerField(required=False, min_value=0, max_value=2**62) for _ in range(3))
    typed, word = (forms.CharField(required=False, max_length=MAX_QUERY_LENGTH) for _ in range(2))
    by, group, first, second = (forms.CharField(required=False, strip=False) for _ in range(4))
    retweets = one_of("once")
    only = one_of("sampled")
    label = one_of(*SENTIMENTS)
    sampled = one_of(ANY, *ANSWERS)


def selection_in(query: QueryDict) -> Selection:
    return Selection(**cleaned(_Form(query)))
