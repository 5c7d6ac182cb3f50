"""Section 4.3.3 (PAS): one flat tree for each predicate that is the target word or has it in an argument.

Roles in PropBank's style are read off the dependency parse.
"""

from classify.kernels.candidates import AUXILIARY
from classify.kernels.forest import Tree
from classify.kernels.sentences import Instance, Sentence

ROLES = {
    "nsubj": "A0", "csubj": "A0", "agent": "A0",
    "nsubjpass": "A1", "csubjpass": "A1", "dobj": "A1", "ccomp": "A1", "xcomp": "A1",
    "dative": "A2", "attr": "A2", "acomp": "A2", "oprd": "A2",
    "neg": "AM-NEG", "advmod": "AM-MNR", "advcl": "AM-ADV", "npadvmod": "AM-TMP", "prep": "AM-PP",
}  # fmt: skip
SUBJECTS = ("nsubj", "nsubjpass")


def predicate_trees(instance: Instance) -> list[Tree]:
    sentence, clause, trees = instance.sentence, _up_to_verb(instance), []
    for verb, tag in enumerate(sentence.parse.tags):
        if not tag.startswith("VB") or sentence.parse.deps[verb] in AUXILIARY:
            continue
        arguments = _arguments(sentence, verb)
        # The target word stands for the whole argument that it is in.
        if holders := [index for index in clause if index in arguments]:
            arguments[instance.index] = arguments.pop(holders[0])
        roles = {**arguments, verb: "REL"}
        if instance.index in roles:
            trees.append(("PAS", *((roles[index], instance.word(index)) for index in sorted(roles))))
    return trees


def _up_to_verb(instance: Instance) -> list[int]:
    path, tags = instance.sentence.ancestors(instance.index), instance.sentence.parse.tags
    return path[: next((place + 1 for place, index in enumerate(path) if tags[index].startswith("VB")), None)]


def _arguments(sentence: Sentence, verb: int) -> dict[int, str]:
    """The role of each argument's head. A prepositional phrase is known by its object."""
    parse, roles = sentence.parse, {}
    for child in sentence.children[verb]:
        if role := "AM-MOD" if parse.tags[child] == "MD" else ROLES.get(parse.deps[child]):
            roles[next((below for below in sentence.children[child] if parse.deps[below] == "pobj"), child)] = role
    head = parse.heads[verb]
    if parse.deps[verb] in ("acl", "relcl", "amod"):
        roles[head] = "A1" if parse.tags[verb] == "VBN" else "A0"
    elif parse.deps[verb] in ("xcomp", "conj") and not any(parse.deps[index] in SUBJECTS for index in roles):
        roles |= {child: "A0" for child in sentence.children[head] if parse.deps[child] in SUBJECTS}
    return roles
