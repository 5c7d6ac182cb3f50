"""Trees as nested tuples, and many of them as the flat arrays that compiled code reads."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

# A label, then the children: ("NP", ("D", ("a",)), ("N", ("dog",))).
Tree = tuple


class Forest(NamedTuple):
    """Each instance is a set of trees, whose nodes lie together, children before their parent."""

    labels: np.ndarray
    # Equal where two nodes have the same label and their children have too. A leaf has -1.
    productions: np.ndarray
    child_bounds: np.ndarray
    children: np.ndarray
    instance_bounds: np.ndarray


def flatten(instances: Iterable[Sequence[Tree]]) -> Forest:
    number: defaultdict[object, int] = defaultdict(count().__next__)
    labels, productions, children = array("i"), array("i"), array("i")
    child_bounds, instance_bounds = array("i", [0]), array("i", [0])

    def add(tree: Tree) -> int:
        below = [add(child) for child in tree[1:]]
        labels.append(number[tree[0]])
        productions.append(number[(tree[0], *[child[0] for child in tree[1:]])] if below else -1)
        children.extend(below)
        child_bounds.append(len(children))
        return len(labels) - 1

    for trees in instances:
        for tree in trees:
            add(tree)
        instance_bounds.append(len(labels))
    return Forest(*map(np.asarray, (labels, productions, child_bounds, children, instance_bounds)))
