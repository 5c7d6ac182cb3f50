"""Section 4.3.2 (DEP): the target word with its direct parent and children."""

from classify.kernels.forest import Tree
from classify.kernels.sentences import Instance


def dependency_trees(instance: Instance) -> list[Tree]:
    parse, index = instance.sentence.parse, instance.index
    children = [child for child in instance.sentence.children[index] if parse.deps[child] != "punct"]
    head = parse.heads[index]
    parts = [
        instance.word(index) if i == index else (parse.deps[i], instance.word(i)) for i in sorted([index, *children])
    ]
    tree = (parse.deps[index], *parts)
    if head == index:
        return [tree]
    return [("HEAD", instance.word(head), tree) if head < index else ("HEAD", tree, instance.word(head))]
