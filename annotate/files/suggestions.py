"""Targets and aliases that the corpus suggests: its frequent names, handles and hashtags."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db.models import Max, Min
from django.http import HttpResponse
from django.shortcuts import render

from annotate.access import MemberRequest, for_members
from annotate.files.groups import RETWEET
from annotate.mentions import MentionFinder
from annotate.models import Project, Role, Target

SAMPLE = 4000
CANDIDATES = 60
SUGGESTIONS = 8
ALIASES = 4
# A shorter name is the start of too many handles by chance.
SHORTEST_STEM = 4

LINK = re.compile(r"https?://\S+|&\w+;")
TAG = re.compile(r"(?<!\w)[@#][^\W\d]\w+")
WORD = re.compile(r"(?<![\w@#'’-])[^\W\d_]\w+")
CAPITALISED = re.compile(r"(?<![\w@#'’-])[A-ZÀ-Þ]\w+(?: [A-ZÀ-Þ]\w+){0,2}(?![\w-]|['’]t)")
# Capitals in every corpus, and the subject of none.
COMMON = re.compile(r"(mon|tues|wednes|thurs|fri|satur|sun)day|mrs?|rt|mt|dm|ok|lol|omg|wtf|tv|pm|am|[lr]rb|ff")


@dataclass
class Suggestion:
    name: str
    # Of the tweets, those with its most frequent spelling.
    share: float
    is_known: bool = False
    aliases: list[str] = field(default_factory=list)


def frequent_terms(texts: list[str]) -> list[tuple[str, int]]:
    """Each in its usual spelling, with the number of texts that hold it. A name is seldom written in small letters."""
    terms: Counter[str] = Counter()
    small: Counter[str] = Counter()
    within_sentence: set[str] = set()
    for text in texts:
        text = LINK.sub(" ", text[found.end() :] if (found := RETWEET.match(text)) else text)
        small.update({word for word in WORD.findall(text) if word.islower()})
        names = list(CAPITALISED.finditer(text))
        within_sentence.update(name[0] for name in names if text[max(name.start() - 2, 0) : name.start()][:1].islower())
        terms.update({*TAG.findall(text), *(name[0] for name in names)})
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for term, count in terms.items():
        spellings[term.lower()][term] = count
    counts = Counter(
        {
            usual: found.total()
            for key, found in spellings.items()
            for usual in [max(found, key=found.__getitem__)]
            if key[0] in "@#"
            or (usual in within_sentence and found.total() > 2 * small[key] and not COMMON.fullmatch(key))
        }
    )
    return [(term, count) for term, count in counts.most_common(CANDIDATES) if count >= max(2, len(texts) // 500)]


def suggest(texts: list[str], targets: Iterable[Target]) -> list[Suggestion]:
    """Terms that start alike are one target. What a declared target already finds is left out."""
    terms, targets = frequent_terms(texts), list(targets)
    finder = MentionFinder(name for target in targets if target.is_declared for name in target.names)
    groups = {_stem(target.name): Suggestion(target.name, 0, is_known=True) for target in targets}
    for term, count in sorted(terms, key=lambda pair: (len(_stem(pair[0])), pair[0][0] in "@#")):
        if finder.find(term):
            continue
        stem = _stem(term)
        alike = (groups[other] for other in groups if other == stem or (len(other) >= SHORTEST_STEM and other in stem))
        group = next(alike, None) or groups.setdefault(stem, Suggestion(term, 0))
        group.share = max(group.share, count / len(texts))
        if term.lower() != group.name.lower() and len(group.aliases) < ALIASES:
            group.aliases.append(term)
    found = (group for group in groups.values() if group.aliases or not group.is_known)
    return sorted(found, key=lambda group: -group.share)[:SUGGESTIONS]


def _stem(term: str) -> str:
    return re.sub(r"[\W_]", "", term.lower())


def _sample(project: Project) -> list[str]:
    """Ten runs of tweets, spread evenly, since a file is often sorted by its subject."""
    tweets = project.tweets.filter(is_context=False)
    first, last = (project.tweets.aggregate(end=end("pk"))["end"] or 0 for end in (Min, Max))
    starts = {first + (last - first) * run // 10 for run in range(10)} if project.tweet_count > SAMPLE else {first}
    runs = (tweets.filter(pk__gte=start).order_by("pk").values_list("pk", "text") for start in starts)
    return list({pk: text[:1000] for run in runs for pk, text in run[: SAMPLE // len(starts)]}.values())


@for_members(Role.OWNER)
def target_suggestions(request: MemberRequest, project: Project) -> HttpResponse:
    found = suggest(_sample(project), project.targets.order_by("-is_declared", "-item_count")[:200])
    return render(request, "files/suggestions.html", {"suggestions": found})
