"""An explanation in words: "Neutral became negative because of two tweets by the same author that day." """

from collections import Counter

import numpy as np

from graph.neighbourhood import Neighbourhood, Post
from graph.relaxation.relations import SAME_AUTHOR, Family, Relation

NUMBERS = ("no", "a", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
# For one neighbour, and for several.
PHRASES = {
    Relation.AUTHOR: ("a tweet by the same author", "{} tweets by the same author"),
    Relation.AUTHOR_OTHER_TARGET: ("the author’s tweet about {}", "{} of the author’s tweets about {}"),
    Relation.RETWEET: ("a retweet", "{} retweets"),
    Relation.REPLIED_TO: ("the tweet that it replies to", ""),
    Relation.REPLY: ("a reply to it", "{} replies to it"),
    Relation.QUOTED: ("the tweet that it quotes", ""),
    Relation.QUOTE: ("a tweet that quotes it", "{} tweets that quote it"),
    Relation.TAG: ("a tweet that shares {}", "{} tweets that share {}"),
}
ALIKE = dict.fromkeys(SAME_AUTHOR, Relation.AUTHOR) | dict.fromkeys(Family.TAG.relations, Relation.TAG)


def headline(around: Neighbourhood) -> str:
    found, new = around.explanation, around.new
    if not len(found.neighbours):
        return f"It is {new} by its text alone: it has no neighbour."
    if not found.pushes.any():
        hidden = "with its own label and some others hidden, " if around.is_held_out else ""
        return f"It is {new} by its text alone: {hidden}links like these were not found to help."
    if around.old == new:
        if found.log_odds[-1] >= found.log_odds[0]:
            return f"It stayed {new}, and its neighbours made that surer."
        return f"It stayed {new}: its neighbours pushed towards {around.rival}, but not enough."
    causes: dict[Relation, list[int]] = {}
    ties, first, kind = np.unique(found.relations[found.causes], return_index=True, return_inverse=True)
    for tie in sorted(range(len(ties)), key=first.__getitem__):
        relation = found.relations_of(found.causes[first[tie]])[0]
        relation = ALIKE.get(relation, relation)
        causes.setdefault(relation, []).extend(found.neighbours[found.causes[kind == tie]].tolist())
    *others, last = [_phrase(around, relation, nodes) for relation, nodes in causes.items()]
    return f"{around.old.capitalize()} became {new} because of {', '.join(others)}{' and ' * bool(others)}{last}."


def counterfactual(around: Neighbourhood) -> str:
    found, old = around.explanation, around.old
    count = len(found.causes)
    if not count:
        return ""
    if not found.decisive.any():
        together = f"Without the {_number(count)} strongest together, it would have stayed {old}."
        return f"No single neighbour decides it. {together}"
    which = "its push" if count == 1 else "either push" if count == 2 else "any one of these pushes"
    return f"Without {which}, it would have stayed {old}."


def _number(count: int) -> str:
    return NUMBERS[count] if count < len(NUMBERS) else f"{count:,}"


def _phrase(around: Neighbourhood, relation: Relation, nodes: list[int]) -> str:
    """Details come from the rows, which are fetched only where the causes are few."""
    posts = [around.posts[node] for node in nodes] if all(node in around.posts for node in nodes) else []
    own, (one, several) = around.centre.tweet, PHRASES[relation]
    detail = ""
    if relation == Relation.AUTHOR_OTHER_TARGET:
        names = {post.target.name if post.target else "" for post in posts}
        detail = (len(names) == 1 and names.pop()) or ("another target" if len(nodes) == 1 else "other targets")
    elif relation == Relation.TAG:
        detail = _common_tag(around, posts)
    elif relation == Relation.RETWEET and own and own.is_retweet and posts:
        tweet = posts[0].tweet
        one = "another retweet of the same tweet" if tweet and tweet.is_retweet else "the tweet that it retweets"
        several = "{} copies of the same tweet"
    phrase = one.format(detail) if len(nodes) == 1 else several.format(_number(len(nodes)), detail)
    return phrase + _when(around.centre, posts) if relation == Relation.AUTHOR else phrase


def _common_tag(around: Neighbourhood, posts: list[Post]) -> str:
    shared = Counter(tag for post in posts for tag in around.shared_tags(post) if tag[0] in "@#")
    *others, last = [tag for tag, count in shared.items() if count == len(posts)][:3] or ["a tag or link with it"]
    return f"{', '.join(others)}{' and ' * bool(others)}{last}"


def _when(centre: Post, posts: list[Post]) -> str:
    times = [post.tweet.created_at if post.tweet else None for post in (centre, *posts)]
    days = {time.date() for time in times if time}
    if not posts or None in times:
        return ""
    return " that day" if len(days) == 1 else " within a week"
