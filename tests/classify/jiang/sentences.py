"""Examples from plain sentences, and from parses written by hand."""

from annotate.mentions import MentionFinder
from classify.jiang.examples import Example
from classify.jiang.extended_targets import extended_targets
from classify.jiang.rules import arcs
from classify.jiang.tree import Tree
from classify.linguistics.parser import parse
from classify.linguistics.parses import Parse


def example(text, target="Zorp"):
    return about(parse([text])[0], target)


def about(parsed, target="Zorp"):
    return Example(parsed, target, MentionFinder([target]).find(parsed.text))


def by_hand(notation):
    """Each token is word/TAG/dep/head, with heads counted from 0. A `|` starts a sentence."""
    tokens = [token.lstrip("|").split("/") for token in notation.split()]
    written, tags, deps, heads = map(list, zip(*tokens, strict=True))
    starts = [sum(len(word) + 1 for word in written[:index]) for index in range(len(written))]
    ends = [start + len(word) for start, word in zip(starts, written, strict=True)]
    words = [word.lower() for word in written]
    firsts = [index for index, token in enumerate(notation.split()) if not index or token[0] == "|"]
    return Parse(" ".join(written), starts, ends, words, words.copy(), tags, list(map(int, heads)), deps, firsts)


def extended(case, terms=None):
    """The written form and kind of each extended target other than the mentions."""
    tree = Tree(case)
    found = extended_targets(tree, case.target, terms or {})
    return {tree.text[tree.starts[node] : tree.ends[node]]: kind for node, kind in found.items() if kind != "mention"}


def fired(case, terms=None):
    tree = Tree(case)
    return {arc.feature(tree) for arc in arcs(tree, extended_targets(tree, case.target, terms or {}))}
