"""Prediction-powered shares: the model's mean over every item, less its bias as a random labelled sample shows it.

After Angelopoulos, Duchi and Zrnic, "PPI++: Efficient Prediction-Powered Inference" (2023), for a finite population
and unequal chances of being drawn.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from annotate.labels import ANSWERS, SENTIMENTS
from classify.estimation.intervals import Interval, score_interval, wilson

Floats = NDArray[np.float64]

FEWEST_LABELS = 30
# Above 1 suits a model that is too unsure. The bound stops a near-constant model from being scaled without limit.
MOST_POWER = 2.0
# A sample can miss the model's rare errors altogether, so no variance is below that of this many wrong items.
UNSEEN_ERRORS = 1.5
_K = len(SENTIMENTS)


@dataclass(frozen=True)
class Sample:
    labels: NDArray[np.integer]  # Positions in ANSWERS.
    probabilities: Floats  # A row for each label, from a model that never saw it.
    chances: Floats  # Of being drawn.
    copies: Floats  # How many of the group's items each label is the label of.

    def __getitem__(self, rows: NDArray[np.bool] | slice) -> Sample:
        return Sample(self.labels[rows], self.probabilities[rows], self.chances[rows], self.copies[rows])


@dataclass(frozen=True)
class Population:
    items: float
    mean_probabilities: Floats
    # The sum of the squared sizes of the sets of copies that are drawn as one. Equals `items` where there are none.
    squared_copies: float


@dataclass(frozen=True)
class Shares:
    # In the order of ANSWERS. The sentiments are shares of the items about the target, and the other two of all
    # items. A sentiment is None where no label is about the target.
    intervals: list[Interval | None]
    labels: int
    is_prediction_powered: bool


def estimate_shares(sample: Sample, population: Population) -> Shares:
    """The sample must not be empty."""
    answers = np.eye(len(ANSWERS))[sample.labels]
    is_about = sample.labels < _K
    is_powered = bool(is_about.sum() >= FEWEST_LABELS)
    sentiments: list[Interval | None]
    if is_powered:
        sentiments = [*_prediction_powered(sample, population, answers[:, :_K])]
    elif is_about.any():
        sentiments = [*_from_labels(sample[is_about], answers[is_about, :_K])]
    else:
        sentiments = [None] * _K
    return Shares([*sentiments, *_from_labels(sample, answers[:, _K:])], len(answers), is_powered)


def _from_labels(sample: Sample, answers: Floats) -> list[Interval]:
    weights = _weights(sample)
    # 1 / the number of labels, where all weigh the same. A few labels get Wilson's plain interval.
    unit_variance = float(weights @ weights if len(weights) < FEWEST_LABELS else (1 - sample.chances) @ weights**2)
    return [wilson(share, unit_variance) for share in np.clip(weights @ answers, 0, 1).tolist()]


def _weights(sample: Sample) -> Floats:
    weights = sample.copies / sample.chances
    return weights / weights.sum()


def _prediction_powered(sample: Sample, population: Population, answers: Floats) -> list[Interval]:
    weights = _weights(sample)
    is_about = answers.sum(axis=1)
    about = weights @ is_about
    labelled = weights @ answers / about
    predicted = weights @ sample.probabilities
    deviations, predicted_deviations = answers - np.outer(is_about, labelled), sample.probabilities - predicted
    power = _tuned_power(deviations, predicted_deviations, 1 / sample.chances)
    shares = np.maximum(labelled + power * (population.mean_probabilities - predicted) / about, 0)
    shares /= shares.sum()

    # Each residual as it would be had its label been left out, or a heavy label would hide its own error.
    squared_residuals = ((deviations - power * predicted_deviations) / (about * (1 - weights[:, None]))) ** 2
    spread = (1 - sample.chances) * weights**2  # 1 - chance is the finite-population correction.
    missed = _missed_copies(sample, population)
    variances = spread @ squared_residuals + missed * squared_residuals.mean(axis=0)
    labels_alone = float((spread.sum() + missed) / about)
    variances = np.hypot(variances, UNSEEN_ERRORS * labels_alone / is_about.sum())
    return [
        score_interval(share, variance, min(labels_alone, variance / max(share * (1 - share), 1e-12)))
        for share, variance in zip(shares.tolist(), variances.tolist(), strict=True)
    ]


def _tuned_power(deviations: Floats, predicted_deviations: Floats, weights: Floats) -> float:
    """How far to trust the model: 0 for a useless one. One value serves all labels, so that the shares sum to 1."""
    spread = float(weights @ (predicted_deviations**2).sum(axis=1))
    agreement = float(weights @ (deviations * predicted_deviations).sum(axis=1))
    return min(max(agreement / spread, 0.0), MOST_POWER) if spread > 1e-12 else 0.0


def _missed_copies(sample: Sample, population: Population) -> float:
    """The variance that a much-retweeted tweet adds, and that a sample without it cannot show."""
    seen = float(_weights(sample) @ sample.copies)
    return max(population.squared_copies / population.items - seen, 0.0) / population.items
