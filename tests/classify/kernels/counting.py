"""The tree kernels by their definitions: list every fragment of two trees, and add up those that both have."""

from collections import Counter
from itertools import combinations, product
from math import prod, sqrt

from hypothesis import strategies as st

labels = st.sampled_from("abc")
trees = st.recursive(
    st.tuples(labels),
    lambda below: st.builds(
        lambda label, children: (label, *children), labels, st.lists(below, min_size=1, max_size=3)
    ),
    max_leaves=6,
)
tree_sets = st.lists(trees, max_size=2)


def nodes(tree):
    return [tree, *(node for child in tree[1:] for node in nodes(child))]


def subset_trees(node, decay):
    """Each fragment rooted here, with its weight. A node in it has all of its children or none."""
    if len(node) == 1:
        return
    for chosen in product(*([((child[0],), 1), *subset_trees(child, decay)] for child in node[1:])):
        yield (node[0], *(part for part, _ in chosen)), sqrt(decay) * prod(weight for _, weight in chosen)


def partial_trees(node, decay, depth_decay):
    """A node in one has any of its children, and pays for those that it skips between them."""
    yield (node[0],), sqrt(depth_decay) * decay
    for size in range(1, len(node)):
        for places in combinations(range(1, len(node)), size):
            own = sqrt(depth_decay) * decay ** (places[-1] - places[0] + 1 - size)
            for chosen in product(*(list(partial_trees(node[place], decay, depth_decay)) for place in places)):
                yield (node[0], *(part for part, _ in chosen)), own * prod(weight for _, weight in chosen)


def counted(first, second, partial, decay, depth_decay):
    """`first` and `second` are sets of trees."""
    weights = Counter(), Counter()
    for totals, instance in zip(weights, (first, second), strict=True):
        for node in (node for tree in instance for node in nodes(tree)):
            for fragment, weight in partial_trees(node, decay, depth_decay) if partial else subset_trees(node, decay):
                totals[fragment] += weight
    return sum(weight * weights[1][fragment] for fragment, weight in weights[0].items())
