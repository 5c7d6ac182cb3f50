"""Jiang et al., section 4.1: the nodes of one tweet that stand for the target."""

from collections.abc import Collection, Mapping, Sequence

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
    for node, term in matches(tree, terms):
        if terms[term] in kinds:
            found.setdefault(node, terms[term])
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


def matches(tree: Tree, terms: Mapping[str, str]) -> list[tuple[int, str]]:
    """The last node of each place where a term stands. Only a term that an owner added may be other than a noun."""
    found = []
    if terms:
        stems, tags = tree.stems, tree.tags
        any_word = ADDED in terms.values()
        for node, tag in enumerate(tags):
            if any_word or tag in NOUNS:
                term = stems[node]
                for before in range(node - 1, max(node - LONGEST_TERM, -1) - 1, -1):
                    if term in terms and (tag in NOUNS or terms[term] == ADDED):
                        found.append((node, term))
                    term = f"{stems[before]} {term}"
    return found
