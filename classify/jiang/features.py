"""Every feature of the `paper` model for one example."""

from collections.abc import Iterable

from classify.jiang.content import Features, content_features, lexicon_features
from classify.jiang.examples import Example
from classify.jiang.extended_targets import Terms, extended_targets
from classify.jiang.rules import HAS_ANY, arcs
from classify.jiang.tree import Tree
from classify.linguistics.lexicons import Lexicon


def target_features(tree: Tree, targets: Iterable[int]) -> Features:
    found = {f"rule:{arc.feature(tree)}": 1.0 for arc in arcs(tree, targets)}
    return found | {HAS_ANY: 1.0} if found else {}


def features(example: Example, terms: Terms, lexicon: Lexicon) -> Features:
    tree = Tree(example)
    targets = extended_targets(tree, example.target, terms.get(example.target, {}))
    return content_features(example.parse) | lexicon_features(example.parse, lexicon) | target_features(tree, targets)
