"""How often the intervals hold airline.csv's true shares, and how narrow they are."""

from collections.abc import Iterable, Iterator
from itertools import combinations

import numpy as np
from sklearn.base import clone

from benchmarks.measuring import Result, at_least, corpus
from classify.estimation.intervals import Z, difference
from classify.estimation.shares import Population, Sample, estimate_shares
from classify.evaluation.folds import FOLDS, grouped_folds
from classify.jiang.corpus import Corpus, read_corpus
from classify.jiang.estimator import PaperModel

DRAWS, LABELS, FEW_LABELS = 1000, 300, 40
# Each of these studies trains six models.
STUDIES, STUDY_LABELS = 100, 100


class Airlines:
    def __init__(self, tweets: Corpus) -> None:
        self.model = PaperModel(terms=tweets.terms)
        self.features, self.labels = self.model.featurise(tweets.examples), tweets.labels
        self.groups = np.unique([example.parse.text.lower() for example in tweets.examples], return_inverse=True)[1]
        self.airline = np.unique([example.target for example in tweets.examples], return_inverse=True)[1]
        self.targets = [np.flatnonzero(self.airline == code) for code in np.unique(self.airline)]
        self.truth = np.array([np.bincount(self.labels[rows]) / len(rows) for rows in self.targets])

    def predictions(self, trained_on: np.ndarray, asked: np.ndarray) -> np.ndarray:
        fitted = clone(self.model).fit(self.features[trained_on], self.labels[trained_on], self.groups[trained_on])
        return fitted.predict_proba(self.features[asked])

    def out_of_fold(self, rows: np.ndarray, folds: np.ndarray) -> np.ndarray:
        found = np.empty((len(rows), 3))
        for fold in np.unique(folds):
            found[folds == fold] = self.predictions(rows[folds != fold], rows[folds == fold])
        return found

    def draw(self, size: int, random: np.random.Generator) -> list[np.ndarray]:
        return [random.choice(rows, size, replace=False) for rows in self.targets]

    def intervals(self, probabilities: np.ndarray, drawn: list[np.ndarray]) -> list[list]:
        """By target and label."""
        return [
            estimate_shares(
                Sample(
                    self.labels[some],
                    probabilities[some],
                    np.full(len(some), len(some) / len(rows)),
                    np.ones(len(some)),
                ),
                Population(len(rows), probabilities[rows].mean(axis=0), len(rows)),
            ).intervals[:3]
            for rows, some in zip(self.targets, drawn, strict=True)
        ]

    def study(self, seed: int) -> list[list]:
        """As a project does it: the one sample both trains the model and corrects its shares."""
        drawn = self.draw(STUDY_LABELS, np.random.default_rng(seed))
        sample = np.concatenate(drawn)
        probabilities = self.predictions(sample, np.arange(len(self.labels)))
        probabilities[sample] = self.out_of_fold(sample, grouped_folds(self.groups[sample], self.labels[sample], FOLDS))
        return self.intervals(probabilities, drawn)


def run() -> Iterator[Result]:
    airlines = Airlines(read_corpus([corpus("airline.csv")]))
    every, random = np.arange(len(airlines.labels)), np.random.default_rng(0)
    for name, folds in (("same", grouped_folds(airlines.groups, airlines.labels)), ("other", airlines.airline)):
        probabilities, name = airlines.out_of_fold(every, folds), f"model of the {name} airlines"
        draws = [airlines.intervals(probabilities, airlines.draw(LABELS, random)) for _ in range(DRAWS)]
        yield from coverage(f"{name}, {LABELS} labels", draws, airlines.truth)
        yield from worth(name, airlines, np.array(draws), has_target=folds is not airlines.airline)
        pairs = list(combinations(range(len(airlines.targets)), 2))
        gaps = [[list(map(difference, draw[one], draw[other], strict=True)) for one, other in pairs] for draw in draws]
        true_gaps = np.array([airlines.truth[one] - airlines.truth[other] for one, other in pairs])
        yield from coverage(f"{name}, differences between airlines", gaps, true_gaps)
        few = (airlines.intervals(probabilities, airlines.draw(FEW_LABELS, random)) for _ in range(DRAWS))
        yield from coverage(f"{name}, {FEW_LABELS} labels", few, airlines.truth)
    name = f"model trained on the sample itself, {STUDY_LABELS} labels"
    yield next(coverage(name, map(airlines.study, range(STUDIES)), airlines.truth))


def coverage(name: str, draws: Iterable[list[list]], truth: np.ndarray) -> Iterator[Result]:
    _, low, high = np.moveaxis(np.array(list(draws)), -1, 0)
    covered = 100 * ((low <= truth) & (truth <= high)).mean(axis=0)
    yield Result(f"{name}: mean coverage", float(covered.mean()), "%", 95, bool(93 <= covered.mean() <= 97))
    yield at_least(f"{name}: lowest coverage", covered.min(), "%", 91)


def worth(name: str, airlines: Airlines, draws: np.ndarray, *, has_target: bool) -> Iterator[Result]:
    """How many labels alone would give intervals this narrow, as a multiple of those drawn."""
    sizes = np.array([[len(rows)] for rows in airlines.targets])
    spread = airlines.truth * (1 - airlines.truth) * sizes / (sizes - 1)
    per_spread = ((draws[..., 2] - draws[..., 1]).mean(axis=0) / (2 * Z)) ** 2 / spread
    ratio = float(((1 / LABELS - 1 / sizes) / per_spread).mean())
    title = f"{name}: squared width with labels alone, over ours"
    yield at_least(title, ratio, "x", 2) if has_target else Result(title, ratio, "x")
    # Labels alone gain from the finite-population correction too, as their number nears an airline's 504 to 3,822.
    yield Result(
        f"{name}: labels alone needed in these small populations",
        float((1 / (per_spread + 1 / sizes)).mean() / LABELS),
        "x",
    )
