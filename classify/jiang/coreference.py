"""Jiang et al., section 4.1, method 1: mentions that refer back to the target.

As in Soon et al. (2001), a mention takes the closest earlier one that agrees with it. The tests of agreement are
rules here, since no corpus to learn them from can be shipped.
"""

from classify.jiang.tree import NOUNS, Tree

PERSONAL = frozenset({"he", "him", "his", "himself", "she", "her", "hers", "herself"})
PLURAL = frozenset({"they", "them", "their", "theirs", "themselves"})
IMPERSONAL = frozenset({"it", "its", "itself"})
SECOND_PERSON = frozenset({"you", "your", "yours", "yourself"})
THIRD_PERSON = PERSONAL | PLURAL | IMPERSONAL
DEMONSTRATIVES = frozenset({"this", "that", "these", "those"})
# Nouns that can stand for any target of their kind, as in "the guy" or "this company".
KINDS = frozenset({
    "guy", "man", "woman", "girl", "boy", "dude", "lady", "kid", "person", "company", "firm", "brand", "team", "band",
    "party", "product", "thing", "app", "phone", "device", "airline",
})  # fmt: skip
CUES = THIRD_PERSON | SECOND_PERSON | DEMONSTRATIVES | {"the"}
MODIFIERS = frozenset({"compound", "nmod", "amod", "nummod"})
ARGUMENTS = frozenset({"nsubj", "nsubjpass", "dobj", "pobj", "dative", "attr", "poss", "conj"})
FURTHEST = 40


def coreferences(tree: Tree, target: str) -> list[int]:
    if not tree.mentions:
        return _unnamed(tree)
    chain = set(tree.mentions)
    for mention in tree.mentions:
        chain.update(_appositions(tree, mention))
    names = target.lower().split()
    addressed = any(_is_addressed(tree, mention) for mention in tree.mentions)
    for node, word in enumerate(tree.words):
        if word in SECOND_PERSON:
            if addressed:
                chain.add(node)
        elif word in CUES:
            if node > tree.mentions[0] and (anaphor := _anaphor(tree, node)) and _antecedent(tree, anaphor, chain):
                chain.add(anaphor)
        elif word in names and tree.tags[node] == "NNP" and tree.deps[node] not in MODIFIERS:
            chain.add(node)
    return sorted(chain.difference(tree.mentions))


def _unnamed(tree: Tree) -> list[int]:
    """Where the target is only implied, a pronoun that comes before every noun has nothing else to refer to."""
    for node, word in enumerate(tree.words):
        if tree.tags[node] in NOUNS:
            break
        for family in (PERSONAL, PLURAL, IMPERSONAL):
            if word in family:
                return [other for other, form in enumerate(tree.words) if form in family]
    return []


def _appositions(tree: Tree, mention: int) -> list[int]:
    """ "Zorp, my new phone": only a description with a determiner, since the parser also calls lists apposition."""
    partners = tree.dependents(mention, "appos") + ([tree.heads[mention]] if tree.deps[mention] == "appos" else [])
    return [node for node in partners if tree.tags[node] in NOUNS and tree.dependents(node, "det", "poss")]


def _is_addressed(tree: Tree, mention: int) -> bool:
    opens_reply = mention == 0 and tree.text[tree.starts[0]] == "@"
    return opens_reply or tree.deps[mention] in ("ROOT", "npadvmod", "intj", "dep")


def _anaphor(tree: Tree, cue: int) -> int | None:
    """The pronoun itself, or the noun that a definite or demonstrative determiner introduces."""
    word, head = tree.words[cue], tree.heads[cue]
    if tree.deps[cue] == "det":
        return head if tree.stems[head] in KINDS else None
    return cue if word in THIRD_PERSON or (word == "this" and tree.deps[cue] in ARGUMENTS) else None


def _antecedent(tree: Tree, anaphor: int, chain: set[int]) -> bool:
    """Whether the closest earlier mention that agrees with the anaphor is the target's."""
    word = tree.words[anaphor]
    for node in range(anaphor - 1, max(anaphor - FURTHEST, 0) - 1, -1):
        # In "Zorp did it", the object cannot be its own clause's subject.
        if tree.deps[anaphor] == "dobj" and tree.heads[node] == tree.heads[anaphor] and tree.deps[node] == "nsubj":
            continue
        if node in chain:
            return True
        tag = tree.tags[node]
        if tag in NOUNS and tree.deps[node] in ("nsubj", "nsubjpass", "dobj") and _agrees(word, tag):
            return False
    return False


def _agrees(word: str, tag: str) -> bool:
    if word in PLURAL:
        return tag != "NN"
    return tag == "NNP" or (tag == "NN" and word not in PERSONAL)
