"""A model's evidence, in the words and shapes that the page shows."""

from typing import Any, NamedTuple

from annotate.labels import NEGATIVE, NEUTRAL, POSITIVE, SENTIMENTS
from classify.evidence.diagram import draw
from classify.jiang.evidence import Evidence, Step
from classify.jiang.extended_targets import KINDS, MENTION
from classify.jiang.tree import TARGET

# Each family of features in words, with a place for the feature's own name.
FAMILIES = {
    "word": "the word {}",
    "pair": "the words {}",
    "before": "{} before the target",
    "after": "{} after the target",
    "rule": "the arc {}",
    "any": "any arc at all{}",
    "role": "the role {}",
    "tag": "a word tagged {}",
    "target": "being about {}",
    "name": "{} in the target’s name",
    "mentions": "target named {}",
    "written": "target written as {}",
    "place": "target in the {}",
    "hashtag": "{} in a hashtag",
    "sum": "all {} words",
    "strongest": "strongest {} word",
    "near": "{} word near the target",
    "precedes": "{} word before the target",
    "follows": "{} word after the target",
    "linked": "an arc’s word is {}",
    "tagged": "{} word in a hashtag",
}
FIRST_ROWS = 8


class Weight(NamedTuple):
    before: str
    name: str
    after: str
    value: float
    side: str  # the answer that it pushes towards
    bar_start: float  # in percent of a bar whose zero is in the middle
    bar_width: float


def display(evidence: Evidence) -> dict[str, Any]:
    """The context of templates/evidence/evidence.html."""
    extended = [node for node in evidence.nodes if node.kind not in ("", MENTION)]
    return {
        "text": evidence.text,
        "label": SENTIMENTS[evidence.probabilities.index(max(evidence.probabilities))],
        "probabilities": dict(zip(SENTIMENTS, evidence.probabilities, strict=True)),
        "mentions": [node[:2] for node in evidence.nodes if node.kind == MENTION],
        "extended": [node[:2] for node in extended],
        "reasons": list(dict.fromkeys((evidence.text[node.start : node.end], KINDS[node.kind]) for node in extended)),
        "is_by_removal": evidence.is_by_removal,
        "diagram": draw(evidence),
        "steps": [
            _step("Is there an opinion on the target?", evidence.subjectivity, "subjective", NEUTRAL),
            _step("If so, which way?", evidence.polarity, POSITIVE, NEGATIVE),
        ],
    }


def _step(question: str, step: Step, yes: str, no: str) -> dict[str, Any]:
    largest = max((abs(value) for _, value in step.weights), default=1)
    weights = []
    for feature, value in step.weights:
        family, _, name = feature.partition(":")
        width = round(50 * abs(value) / largest, 1)
        side, start = (yes, 50) if value > 0 else (no, round(50 - width, 1))
        before, after = FAMILIES[family].split("{}")
        weights.append(Weight(before, name.replace(TARGET, "TARGET"), after, value, side, start, width))
    return {
        "question": question,
        "yes": yes,
        "no": no,
        "answer": yes if step.probability >= 0.5 else no,
        "probability": max(step.probability, 1 - step.probability),
        "first": weights[:FIRST_ROWS],
        "rest": weights[FIRST_ROWS:],
        "rest_total": sum(weight.value for weight in weights[FIRST_ROWS:]),
        "bias": step.bias,
        "total": step.bias + sum(weight.value for weight in weights),
    }
