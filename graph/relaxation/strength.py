"""How much each family of links may count, judged on predictions for cases that its weights did not learn from."""

from dataclasses import dataclass

import numpy as np

from graph.relaxation.bearings import Bearings, Pooled
from graph.relaxation.evidence import FLOOR, softmax
from graph.relaxation.regression import Regression
from graph.relaxation.relations import Family, Relation
from graph.relaxation.sample import Sample

STRENGTHS = (0.25, 0.5, 0.75, 1.0, 1.25)
RETWEET_SHARE = 0.5
# In standard errors of the gain in log-likelihood: what a family must show to be let in, and what puts out a family
# that there was already reason to trust.
PROOF, DISPROOF = 2.0, -1.0
# A retweet is held out with its original, so no held-out case shows what the link is for: passing on a human label.
DISPROOF_OF_RETWEETS = -3.0
# Fewer linked cases than this prove nothing, however well they agree.
FEWEST_CASES = 10


@dataclass(frozen=True)
class Choice:
    bearings: Bearings
    strengths: dict[Family, float]


def choose(sample: Sample, start: Bearings, proof: float = PROOF) -> Choice:
    """`start` holds the bearings that are trusted before any of these cases is seen."""
    regression = Regression(sample, start)
    weights = regression.fit()
    pushes = {relation.family: np.zeros(sample.truth.shape) for relation in sample.heard}
    for fold in np.unique(sample.folds):
        held_out = np.flatnonzero(sample.folds == fold)
        for relation, push in regression.pushes(regression.fit(fold), held_out).items():
            pushes[relation.family][held_out] += push
    if Relation.RETWEET in sample.heard:
        pushes[Family.RETWEET] = RETWEET_SHARE * sample.heard[Relation.RETWEET].distances(sample.scores)

    trusted = {relation.family for relation in start}
    strengths, scores = {}, sample.scores
    for family in sorted(pushes):
        gains = _Gains(sample, scores, pushes[family])
        disproof = DISPROOF_OF_RETWEETS if family == Family.RETWEET else DISPROOF
        strengths[family] = gains.unless_disproved(disproof) if family in trusted else gains.if_proved(proof)
        scores = scores + strengths[family] * pushes[family]
    return Choice(
        {
            relation: Pooled(RETWEET_SHARE * strength)
            if relation == Relation.RETWEET
            else regression.bearing(weights, relation, strength)
            for relation in sample.heard
            if (strength := strengths[relation.family])
        },
        strengths,
    )


class _Gains:
    """The log-likelihood of each group of cases, at each strength of one family's pushes."""

    def __init__(self, sample: Sample, scores: np.ndarray, pushes: np.ndarray) -> None:
        moved = pushes.any(axis=1)
        groups = np.unique(sample.groups[moved], return_inverse=True)[1]
        scores, pushes, truth = scores[moved], pushes[moved], sample.truth[moved]
        self.at = {
            strength: np.bincount(groups, (truth * np.log(softmax(scores + strength * pushes) + FLOOR**2)).sum(axis=1))
            for strength in (0.0, *STRENGTHS)
        }
        self.best = max(self.at, key=lambda strength: self.at[strength].sum())

    def lead(self, strength: float, other: float) -> float:
        gains = self.at[strength] - self.at[other]
        return float(gains.sum() / np.sqrt(gains @ gains + FLOOR)) if len(gains) >= FEWEST_CASES else 0.0

    def if_proved(self, proof: float) -> float:
        return self.best if self.lead(self.best, 0) > proof else 0.0

    def unless_disproved(self, disproof: float) -> float:
        if self.lead(1, self.best) > disproof:
            return 1.0
        return self.if_proved(-DISPROOF)
