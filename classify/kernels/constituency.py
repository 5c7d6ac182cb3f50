"""Section 4.3.1 (CON): phrases projected from the dependency parse, cut to the target word's predicate scope."""

from classify.kernels.candidates import AUXILIARY
from classify.kernels.forest import Tree
from classify.kernels.sentences import Instance

PHRASES = dict.fromkeys(("NN", "PR", "CD", "DT", "WP", "WD"), "NP") | {
    "JJ": "ADJP",
    "RB": "ADVP",
    "IN": "PP",
    "TO": "PP",
}
# These stand as bare words inside their head's phrase, as in the Penn Treebank.
FLAT = AUXILIARY | {"det", "amod", "compound", "nummod", "poss", "case", "cc", "punct", "mark", "neg", "prt", "predet"}


def constituency_trees(instance: Instance) -> list[Tree]:
    sentence = instance.sentence
    ends = instance.index, _nearest_predicate(instance)
    scope = range(min(ends), max(ends) + 1)
    shared = set(sentence.ancestors(ends[1]))
    top = next(index for index in sentence.ancestors(ends[0]) if index in shared)
    return _phrase(instance, top, scope)


def _nearest_predicate(instance: Instance) -> int:
    """The closest other verb of the same tree; failing that, the tree's root."""
    sentence, parse = instance.sentence, instance.sentence.parse
    root = sentence.ancestors(instance.index)[-1]
    verbs = [
        index
        for index, tag in enumerate(parse.tags)
        if tag.startswith("VB")
        and parse.deps[index] not in AUXILIARY
        and index != instance.index
        and sentence.ancestors(index)[-1] == root
    ]
    return min(verbs, key=lambda index: abs(index - instance.index), default=root)


def _phrase(instance: Instance, head: int, scope: range) -> list[Tree]:
    """The head's phrase without the words outside the scope: one tree, or none."""
    parse, children = instance.sentence.parse, instance.sentence.children[head]
    own = [instance.word(head)] if head in scope else []
    if not children and parse.deps[head] in FLAT:
        return own
    before = [(child, tree) for child in children if child < head for tree in _phrase(instance, child, scope)]
    after = [tree for child in children if child > head for tree in _phrase(instance, child, scope)]
    if not parse.tags[head].startswith(("VB", "MD")):
        parts = [*(tree for _, tree in before), *own, *after]
        return [(PHRASES.get(parse.tags[head][:2], "X"), *parts)] if parts else []
    inner = [*(tree for child, tree in before if parse.deps[child] in AUXILIARY | {"neg"}), *own, *after]
    outer = [tree for child, tree in before if parse.deps[child] not in AUXILIARY | {"neg"}]
    verb_phrase = [("VP", *inner)] if inner else []
    return [("S", *outer, *verb_phrase)] if outer else verb_phrase
