"""One tweet's explanation, joined to the rows that it speaks of."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np
from django.urls import reverse

from annotate.labels import SENTIMENTS, SYMBOLS
from annotate.models import Item, Project, Target, Tweet
from graph.relaxation.evidence import NO_FOLD
from graph.relaxation.explanation import Explanation, explain
from graph.relaxation.relations import Family, Relation
from graph.relaxation.tweets import tags_in
from graph.stored import StoredRecord

SHOWN = 10
# The side below which two targets are called opposed.
OPPOSED = -0.2


@dataclass
class Post:
    """A node. Its tweet is None once erased; its item is None then, and where it is only context."""

    node: int
    tweet: Tweet | None
    target: Target | None
    item: Item | None
    address: str = ""

    @cached_property
    def tags(self) -> list[str]:
        """Less those that only name its target."""
        text, spans = self.tweet.text if self.tweet else "", self.item.spans if self.item else []
        return [tag for tag in tags_in(text) if tag not in {text[start:end].lower() for start, end in spans}]


@dataclass
class Step:
    """A push, and the log-odds before and after it."""

    push: float
    start: float
    end: float


@dataclass
class Neighbour:
    post: Post
    number: int
    relations: list[Relation]
    shared_tags: list[str]
    said: list[float]
    is_human: bool
    is_opposed: bool
    is_decisive: bool
    step: Step

    @property
    def label(self) -> str:
        return SENTIMENTS[int(np.argmax(self.said))]

    @property
    def symbol(self) -> str:
        return SYMBOLS[self.label]

    @property
    def confidence(self) -> float:
        return max(self.said)

    @property
    def tie(self) -> str:
        """How it is linked, in a few words."""
        shared = f"Shares {' '.join(tag if tag[0] in '@#' else 'a link' for tag in self.shared_tags[:3]) or 'a tag'}"
        names = dict.fromkeys(Family.TAG.relations, shared) | {Relation.AUTHOR_OTHER_TARGET: Family.AUTHOR.heading}
        return " · ".join(dict.fromkeys(names.get(relation, relation.heading) for relation in self.relations))


class Neighbourhood:
    """The state in one round, with up to SHOWN neighbours from `start` on. The rest are folded into one push."""

    def __init__(self, project: Project, record: StoredRecord, node: int, round_: int | None, start: int) -> None:
        self.record, self.start = record, start
        self.explanation: Explanation = (found := explain(record, node))
        # Then its links are weighed anew, and may count for less than on the Graph page.
        self.is_held_out = record.folds[node] != NO_FOLD
        self.last_round = len(found.scores) - 1
        self.round = self.last_round if round_ is None else min(round_, self.last_round)
        self.old, self.new, self.rival = (SENTIMENTS[code] for code in (found.old, found.new, found.rival))

        places = range(len(found.neighbours))[start : start + SHOWN]
        causes: list[int] = found.causes.tolist() if len(found.causes) <= SHOWN else []
        nodes = [node, *found.neighbours[[*places, *causes]].tolist()]
        self.posts = _posts(project, record, nodes)
        self.centre = self.posts[node]

        pushes = found.signed_pushes[:, self.round]
        self.before, self.after = float(found.log_odds[0]), float(found.log_odds[self.round])
        ends = list(accumulate(pushes[places].tolist(), initial=self.before))
        self.neighbours = [
            self._neighbour(place, Step(float(pushes[place]), ends[row], ends[row + 1]))
            for row, place in enumerate(places)
        ]
        self.folded_count = len(found.neighbours) - len(places)
        self.folded_decisive = int(found.decisive.sum() - found.decisive[places].sum())
        self.folded = Step(float(pushes.sum() - pushes[places].sum()), ends[-1], self.after)
        self.next_start = start + SHOWN if start + SHOWN < len(found.neighbours) else None
        self.previous_start = max(start - SHOWN, 0)

    @cached_property
    def rounds(self) -> list[tuple[str, list[float]]]:
        return [(SENTIMENTS[row.argmax()], row.tolist()) for row in self.explanation.probabilities]

    @property
    def label(self) -> str:
        return self.rounds[self.round][0]

    @property
    def symbol(self) -> str:
        return SYMBOLS[self.label]

    @property
    def any_human(self) -> bool:
        return any(neighbour.is_human for neighbour in self.neighbours)

    def shared_tags(self, post: Post) -> list[str]:
        return [tag for tag in self.centre.tags if tag in post.tags]

    def _neighbour(self, place: int, step: Step) -> Neighbour:
        found = self.explanation
        post, relations = self.posts[int(found.neighbours[place])], found.relations_of(place)
        return Neighbour(
            post,
            place + 1,
            relations,
            self.shared_tags(post) if any(relation.family == Family.TAG for relation in relations) else [],
            found.said[place, self.round].tolist(),
            bool(found.is_human[place]),
            bool(found.sides[place] < OPPOSED),
            bool(found.decisive[place]) and self.round == self.last_round,
            step,
        )


def _posts(project: Project, record: StoredRecord, nodes: list[int]) -> dict[int, Post]:
    tweets = project.tweets.in_bulk([record.tweet_id(node) for node in nodes])
    targets = project.targets.in_bulk([record.target_id(node) for node in nodes])
    items = project.items.in_bulk([item_id for node in nodes if (item_id := record.item_id(node))])

    def post(node: int) -> Post:
        tweet, target = tweets.get(record.tweet_id(node)), targets.get(record.target_id(node))
        if item := items.get(record.item_id(node)):
            return Post(node, tweet, target, item, reverse("graph-item", args=[project.slug, item.pk]))
        if tweet and target and record.item_id(node) is None:
            return Post(node, tweet, target, None, reverse("graph-context", args=[project.slug, tweet.pk, target.pk]))
        return Post(node, tweet, target, None)

    return {node: post(node) for node in nodes}
