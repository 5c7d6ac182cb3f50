"""Parts of the scored items, ranked by how many errors they cost."""

from dataclasses import dataclass

import numpy as np

from annotate.models import Project
from classify.errors.review import Review

SHORT, LONG = 10, 25
LISTED_TARGETS = 30
TARGET = "target-"
NAMES = {
    "negation": "Holds a negation",
    "several-targets": "Has several targets",
    "no-mention": "Does not name its target",
    "short": f"Short: up to {SHORT} words",
    "long": f"Long: {LONG} words or more",
    "disputed": "Annotators disagreed",
    "changed": "Changed by the graph",
}


@dataclass(frozen=True)
class Slice:
    key: str
    name: str
    items: int
    errors: int
    error_rate: float
    # How many errors would go if the slice were no harder than the other items. Negative where it is easier.
    excess: float


def members(project: Project, review: Review, key: str) -> np.ndarray:
    traits = review.traits
    match key:
        case "negation":
            return traits.has_negation
        case "several-targets":
            return traits.has_other_target
        case "no-mention":
            return ~traits.has_mention
        case "short":
            return traits.word_counts <= SHORT
        case "long":
            return traits.word_counts >= LONG
        case "disputed":
            return review.among(project.items.filter(disagreement__gt=0).values_list("pk", flat=True))
        case "changed":
            return review.said != review.text_said
    return traits.target_ids == int(key.removeprefix(TARGET))


def name_of(project: Project, key: str) -> str:
    return NAMES.get(key) or f"About {project.targets.filter(pk=key.removeprefix(TARGET)).first() or 'no such target'}"


def ranked_slices(project: Project, review: Review) -> list[Slice]:
    scored, is_error, weights = review.frozen.scored, review.is_error, review.frozen.weights
    target_ids, errors = np.unique(review.traits.target_ids[is_error], return_counts=True)
    worst = project.targets.filter(pk__in=target_ids[np.argsort(-errors, kind="stable")[:LISTED_TARGETS]].tolist())
    slices = []
    for key, name in (NAMES | {f"{TARGET}{target.pk}": f"About {target.name}" for target in worst}).items():
        inside = members(project, review, key) & scored
        outside = scored & ~inside
        if inside.any() and outside.any():
            rate, rate_outside = (
                float(np.average(is_error[part], weights=weights[part])) for part in (inside, outside)
            )
            count = int(inside.sum())
            slices.append(Slice(key, name, count, int(is_error[inside].sum()), rate, count * (rate - rate_outside)))
    return sorted(slices, key=lambda each: -each.excess)
