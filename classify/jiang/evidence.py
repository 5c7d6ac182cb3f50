"""Why a model said what it said about one example, as plain values."""

from typing import NamedTuple


class Node(NamedTuple):
    """A token, or a whole mention, by its offsets into the stored text."""

    start: int
    end: int
    kind: str  # a key of `extended_targets.KINDS` where it stands for the target, else empty


class FiredArc(NamedTuple):
    rule: int
    word: int  # indexes into `Evidence.nodes`
    target: int
    feature: str


class Step(NamedTuple):
    """The bias and the weights add up to the log-odds of `probability`."""

    probability: float
    bias: float
    weights: list[tuple[str, float]]  # each feature's value times its weight, strongest first


class Evidence(NamedTuple):
    text: str
    nodes: list[Node]
    arcs: list[FiredArc]
    subjectivity: Step  # subjective against neutral
    polarity: Step  # positive against negative
    probabilities: list[float]  # in the order of SENTIMENTS
    is_by_removal: bool = False  # a weight is then what is lost without a word, and the bias is all the rest
