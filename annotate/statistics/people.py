"""Each annotator against the others who answered the same items."""

from dataclasses import dataclass

import numpy as np

from annotate.labels import ANSWERS
from annotate.statistics.answers import Answers, Flags, Floats, Integers
from annotate.statistics.bootstrap import Bootstrap, Figure
from annotate.statistics.coefficients import matches, nominal_alpha, pairable, ratio
from annotate.statistics.overall import alpha

# A lean names a person, and a crowd offers hundreds of chances to find one, so it must be both large and clear.
LEAN_FACTOR = 1.25
LEAN_STANDARD_ERRORS = 3


@dataclass(frozen=True)
class Lean:
    """How often a person gave an answer, beside how often the others gave it on the same items."""

    label: str
    own: float
    others: float


@dataclass(frozen=True)
class Person:
    annotator: int
    items: int
    consensus_items: int
    with_consensus: float | None
    alpha_without: float | None
    mix: list[Lean]
    lean: Lean | None


def others_tallies(answers: Answers) -> Integers:
    """For each answer, the tally of the other answers on its item."""
    others = answers.tallies[answers.row]
    others[np.arange(len(others)), answers.code] -= 1
    return others


def against_consensus(others: Integers, code: Integers) -> tuple[Flags, Flags]:
    """Whether the others have one most frequent answer, and whether this answer is that one."""
    exists = (others == others.max(1, keepdims=True)).sum(1) == 1
    return exists, exists & (others.argmax(1) == code)


def with_consensus(answers: Answers, annotator: int) -> Figure:
    """One person's `Person.with_consensus`, with its interval."""
    own = answers.annotator == annotator
    exists, agrees = against_consensus(others_tallies(answers)[own], answers.code[own])
    patterns = np.column_stack([agrees, exists])[exists].astype(np.int64)
    bootstrap = Bootstrap(patterns, answers.group[own][exists], lambda rows: rows.astype(np.float64))
    return bootstrap.figure(lambda sums: ratio(sums[..., 0], sums[..., 1]), "The others tie on every shared item.")


def alpha_without(answers: Answers, annotator: int) -> Figure:
    """One person's `Person.alpha_without`, with its interval."""
    rest = answers.where(answers.annotator != annotator)
    if not len(rest.item):
        return Figure(0, reason="Without them, no item has two answers.")
    return alpha(rest.tallies, rest.item_groups)


def people(answers: Answers) -> list[Person]:
    """Everyone, those with the most shared items first."""
    annotators, who, items = np.unique(answers.annotator, return_inverse=True, return_counts=True)

    def per_person(values: np.ndarray) -> Floats:
        return np.column_stack([np.bincount(who, column, len(annotators)) for column in values.T]).astype(np.float64)

    others = others_tallies(answers)
    judged, agreed = per_person(np.column_stack(against_consensus(others, answers.code))).T

    # Taking a person out changes only their own items' terms, so one pass serves everybody.
    tallies, matched = answers.tallies, matches(answers.tallies)
    alphas = nominal_alpha(
        matched.sum(0) + per_person(matches(others) - matched[answers.row]),
        tallies.sum(0) + per_person(pairable(others) - tallies[answers.row]),
    )

    own, expected = np.eye(answers.scale)[answers.code], others / others.sum(1, keepdims=True)
    given, usual = per_person(own), per_person(expected)
    # Summed by group first, so that fifty retweets of one tweet are one piece of evidence.
    _, group = np.unique(answers.group, return_inverse=True)
    blocks, block = np.unique(group * len(annotators) + who, return_inverse=True)
    gaps = (np.bincount(block, column, len(blocks)) for column in (own - expected).T)
    variance = np.column_stack([np.bincount(blocks % len(annotators), gap**2, len(annotators)) for gap in gaps])
    # Someone who never gives a rare answer shows no spread at all, though chance alone would have given them some.
    variance = np.maximum(variance, per_person(expected * (1 - expected)))
    clarity = np.nan_to_num(ratio(np.abs(given - usual), np.sqrt(variance)))
    clarity[np.maximum(given, usual) < LEAN_FACTOR * np.minimum(given, usual)] = 0

    def person(at: int) -> Person:
        shares = zip(ANSWERS, (given[at] / items[at]).tolist(), (usual[at] / items[at]).tolist(), strict=False)
        mix = [Lean(*share) for share in shares]
        return Person(
            annotator=int(annotators[at]),
            items=int(items[at]),
            consensus_items=int(judged[at]),
            with_consensus=float(agreed[at] / judged[at]) if judged[at] else None,
            alpha_without=float(alphas[at]) if np.isfinite(alphas[at]) else None,
            mix=mix,
            lean=mix[clarity[at].argmax()] if clarity[at].max() >= LEAN_STANDARD_ERRORS else None,
        )

    return [person(at) for at in np.argsort(-items, kind="stable").tolist()]
