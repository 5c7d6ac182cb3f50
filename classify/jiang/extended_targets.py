"""Jiang et al., section 4.1: the nodes of one tweet that stand for the target."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache

from classify.jiang.coreference import coreferences
from classify.jiang.tree import NOUNS, Tree

MENTION, NOUN_PHRASE, COREFERENCE, PMI, HEAD_NOUN, ADDED = "mention", "phrase", "coreference", "pmi", "head", "added"
KINDS = {
    MENTION: "Mention",
    NOUN_PHRASE: "Noun phrase holding the target",
    COREFERENCE: "Refers to the target",
    PMI: "Associated by PMI",
    HEAD_NOUN: "Head noun",
    ADDED: "Added by an owner",
}
# A term of this kind never stands for the target, however it was found.
STRUCK = "struck"
# For each target, its terms (stems joined by spaces) and the kind of each.
Terms = dict[str, dict[str, str]]
LONGEST_TERM = 4


def extended_targets(
    tree: Tree, target: str, terms: Mapping[str, str], kinds: Collection[str] = KINDS
) -> dict[int, str]:
    """Each node that stands for the target, with the most direct reason why. A phrase is given by its head."""
    found = dict.fromkeys(tree.mentions, MENTION)
    referring = coreferences(tree, target) if COREFERENCE in kinds else []
    for node in referring:
        found[node] = COREFERENCE
    if NOUN_PHRASE in kinds:
        for node in phrase_heads(tree, [*tree.mentions, *referring]):
            found.setdefault(node, NOUN_PHRASE)
    matched = list(matches(tree, terms)) if terms else []
    for node, kind in matched:
        if kind in kinds:
            found.setdefault(node, kind)
    for node, kind in matched:
        if kind == STRUCK:
            found.pop(node, None)
    return found


def phrase_heads(tree: Tree, nodes: Sequence[int]) -> list[int]:
    """The heads of the noun phrases that hold the nodes: "Microsoft technologies", "the price of iPhone"."""
    heads: dict[int, None] = {}
    for node in nodes:
        while True:
            node = tree.first_conjunct(node)
            head = tree.heads[node]
            if tree.deps[node] == "pobj" and tree.deps[head] in ("prep", "agent"):
                head = tree.heads[head]
            elif tree.deps[node] not in ("compound", "poss", "nmod", "amod"):
                break
            if tree.tags[head] not in NOUNS or head in heads:
                break
            heads[node := head] = None
    return list(heads)


def matches(tree: Tree, terms: Mapping[str, str]) -> Iterator[tuple[int, str]]:
    """The last node of each place where a term stands, as stems or as written, and the term's kind."""
    endings = _last_words(tuple(terms))
    for forms in (tree.stems, tree.words):
        for node in [node for node, form in enumerate(forms) if form in endings]:
            for first in range(max(node - LONGEST_TERM + 1, 0), node + 1):
                kind = terms.get(" ".join(forms[first : node + 1]))
                # An owner's word holds whatever its part of speech.
                if kind in (ADDED, STRUCK) or (kind and tree.tags[node] in NOUNS):
                    yield node, kind


@lru_cache(maxsize=1024)
def _last_words(terms: tuple[str, ...]) -> frozenset[str]:
    return frozenset(term.rpartition(" ")[2] for term in terms)
