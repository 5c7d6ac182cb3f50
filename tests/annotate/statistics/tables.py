"""Tables of answers, items down and annotators across, with -1 for no answer."""

import numpy as np

from annotate.statistics import overall
from annotate.statistics.answers import Answers

LETTERS = {"P": 0, "U": 1, "N": 2, "X": 3, "?": 4, "-": -1}


def table(text):
    return np.array([[LETTERS[letter] for letter in item] for item in text.split()])


def answers(codes, groups=None, scale=5):
    codes = table(codes) if isinstance(codes, str) else codes
    item, annotator = np.nonzero(codes >= 0)
    group = item if groups is None else np.asarray(groups)[item]
    return Answers.overlapping(item, annotator, codes[item, annotator], group, scale)


def alpha(given):
    return overall.alpha(given.tallies, given.item_groups)


def random_table(seed, complete=False):
    rng = np.random.default_rng(seed)
    shape = rng.integers(30, 120), rng.integers(2, 9)
    prior = rng.dirichlet(np.full(5, 3))
    truth = rng.choice(5, (shape[0], 1), p=prior)
    codes = np.where(rng.random(shape) < rng.uniform(0, 0.9), truth, rng.choice(5, shape, p=prior))
    if not complete:
        codes[rng.random(shape) < rng.uniform(0, 0.5, shape[1])] = -1
    return codes


def with_gaps(codes):
    """The table as the `krippendorff` package takes it."""
    return np.where(codes < 0, np.nan, codes).T
