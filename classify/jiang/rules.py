"""Jiang et al., section 4.2: the seven rules that turn the target's place in the parse into features."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from classify.jiang.content import Features
from classify.jiang.tree import ADJECTIVES, ADVERBS, NOUNS, TARGET, VERBS, Tree
from classify.linguistics.word_tables import adjectives

# The paper's seven negations. The seventh, "n't", has been normalised to "not".
NEGATIONS = frozenset({"not", "no", "never", "neither", "seldom", "hardly"})
PATTERNS = {1: "{}_arg2", 2: "{}_arg1", 3: "{}_it_arg1", 4: "{}_arg1", 5: "{}_cp_arg1", 6: "{}_arg", 7: "arg1_v_{}"}
RULES = {
    1: "object of a verb",
    2: "subject of a transitive verb",
    3: "subject of an intransitive verb",
    4: "modified by an adjective or noun",
    5: "joined by a copula",
    6: "followed by a one-word sentence",
    7: "subject of a verb with an adverb",
}
HAS_ANY = "any:"
DESCRIBING = ADJECTIVES | NOUNS | {"VBN", "VBG"}
CAN_STAND_ALONE = ADJECTIVES | VERBS | {"UH"}


class Arc(NamedTuple):
    """One firing of a rule, from a word to a node that stands for the target."""

    rule: int
    word: int
    target: int
    negated: bool

    def feature(self, tree: Tree) -> str:
        return PATTERNS[self.rule].format("neg-" * self.negated + tree.stems[self.word])


def arcs(tree: Tree, targets: Iterable[int]) -> list[Arc]:
    found = []
    previous: dict[int, int] = {}
    for target in targets:
        previous.setdefault(tree.sentence(target) + 1, target)
        for rule, word, negated in _around(tree, target):
            if tree.stems[word] != TARGET:
                found.append(Arc(rule, word, target, negated))
    for sentence, target in previous.items():
        if (alone := _lone_word(tree, sentence)) is not None:
            found.append(Arc(6, alone, target, is_negated(tree, alone)))
    return found


def rule_features(tree: Tree, fired: list[Arc]) -> Features:
    return {HAS_ANY: 1.0} | {f"rule:{arc.feature(tree)}": 1.0 for arc in fired} if fired else {}


def is_negated(tree: Tree, node: int) -> bool:
    """Whether a negation modifies the word, or the one before it in "does not work or charge"."""
    head = tree.heads[node]
    shares = tree.deps[node] == "conj" and any(tree.words[cc] in ("or", "nor") for cc in tree.dependents(head, "cc"))
    modifiers = tree.children[node] + tree.children[head] if shares else tree.children[node]
    return any(tree.words[modifier] in NEGATIONS for modifier in modifiers)


def _around(tree: Tree, target: int) -> Iterator[tuple[int, int, bool]]:
    for word in _modifiers(tree, target):
        yield 4, word, is_negated(tree, word) or is_negated(tree, target)
    role = tree.first_conjunct(target)
    verb, dep = tree.heads[role], tree.deps[role]
    # The subject of a passive is what the verb is done to, and its agent is who does it.
    if dep in ("dobj", "dative", "nsubjpass") and tree.tags[verb] in VERBS:
        yield 1, verb, is_negated(tree, verb) or is_negated(tree, role)
    elif dep == "pobj" and tree.deps[verb] == "agent":
        yield 2, tree.heads[verb], is_negated(tree, tree.heads[verb])
    elif dep == "nsubj":
        for shared in tree.conjuncts(verb):
            if shared == verb or not tree.dependents(shared, "nsubj", "nsubjpass"):
                yield from _said_of_subject(tree, shared, is_negated(tree, shared) or is_negated(tree, role))
    elif dep == "attr":  # "The best phone is Zorp"
        for subject in tree.dependents(verb, "nsubj"):
            yield from _complement(tree, subject, is_negated(tree, verb))


def _said_of_subject(tree: Tree, verb: int, negated: bool) -> Iterator[tuple[int, int, bool]]:
    if tree.tags[verb] not in VERBS:  # the copula is left out or implied, as in "I find Zorp dreadful"
        yield from _complement(tree, verb, False)
        return
    for complement in tree.dependents(verb, "acomp", "attr", "oprd"):
        for conjunct in tree.conjuncts(complement):
            yield from _complement(tree, conjunct, negated)
    if tree.stems[verb] != "be":
        yield 2 if tree.dependents(verb, "dobj", "ccomp") else 3, verb, negated
    for adverb in tree.dependents(verb, "advmod"):
        if tree.tags[adverb] in ADVERBS and tree.words[adverb] not in NEGATIONS:
            yield 7, adverb, negated or is_negated(tree, adverb)


def _complement(tree: Tree, head: int, negated: bool) -> Iterator[tuple[int, int, bool]]:
    if tree.tags[head] in DESCRIBING:
        negated = negated or is_negated(tree, head)
        for word in (head, *_modifiers(tree, head)):
            yield 5, word, negated or is_negated(tree, word)


def _modifiers(tree: Tree, node: int) -> list[int]:
    direct = tree.dependents(node, "amod", "compound", "nmod", "appos")
    return [word for first in direct for word in tree.conjuncts(first) if tree.tags[word] in DESCRIBING]


def _lone_word(tree: Tree, sentence: int) -> int | None:
    """The adjective or verb that is all of a sentence, but for adverbs such as "so" and "not"."""
    if sentence >= len(tree.sentence_starts):
        return None
    first, stop, *_ = *tree.sentence_starts[sentence : sentence + 2], len(tree.words)
    words = [
        node
        for node in range(first, stop)
        if tree.deps[node] and tree.words[node][0].isalnum() and tree.tags[node] not in ADVERBS
    ]
    # With nothing around it, the tagger often takes an adjective for a name.
    if len(words) == 1 and (tree.tags[words[0]] in CAN_STAND_ALONE or tree.words[words[0]] in adjectives()):
        return words[0]
    return None
