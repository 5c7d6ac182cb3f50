"""Two annotators at a time: confusion matrices and Cohen's kappa."""

from dataclasses import dataclass

import numpy as np

from annotate.statistics.answers import Answers, Floats, Integers
from annotate.statistics.bootstrap import Bootstrap, Figure
from annotate.statistics.coefficients import cohen_kappa, matrix_agreement
from annotate.statistics.overall import NO_VARIATION

NOTHING_SHARED = "These two have answered no item in common."


@dataclass(frozen=True)
class Pair:
    first: int
    second: int
    confusion: list[list[int]]  # The first's answers down, the second's across.
    kappa: Figure
    raw_agreement: Figure


def shared(answers: Answers, first: int, second: int) -> tuple[Integers, Integers]:
    """The positions of each one's answers on the items that both answered."""
    mine, theirs = np.flatnonzero(answers.annotator == first), np.flatnonzero(answers.annotator == second)
    _, in_mine, in_theirs = np.intersect1d(answers.item[mine], answers.item[theirs], True, return_indices=True)
    return mine[in_mine], theirs[in_theirs]


def pair(answers: Answers, first: int, second: int) -> Pair:
    mine, theirs = shared(answers, first, second)
    scale = answers.scale
    cells = answers.code[mine] * scale + answers.code[theirs]
    bootstrap = Bootstrap(cells[:, None], answers.group[mine], lambda patterns: np.eye(scale**2)[patterns[:, 0]])

    def square(sums: Floats) -> Floats:
        return sums.reshape(*sums.shape[:-1], scale, scale)

    undefined = NO_VARIATION if len(cells) else NOTHING_SHARED
    return Pair(
        first,
        second,
        square(bootstrap.total).astype(int).tolist(),
        bootstrap.figure(lambda sums: cohen_kappa(square(sums)), undefined),
        bootstrap.figure(lambda sums: matrix_agreement(square(sums)), undefined),
    )


def confusions(answers: Answers, down: list[int], across: list[int]) -> Floats:
    """Every confusion matrix between two lists of annotators, indexed [down, across, answer, answer].

    The cost follows the pairs of answers that exist, which in a crowd are few of those that could.
    """
    left, left_places = _answers_of(answers, down)
    right, right_places = _answers_of(answers, across)
    start = np.searchsorted(answers.item[right], answers.item[left])
    stop = np.searchsorted(answers.item[right], answers.item[left], side="right")
    scale = answers.scale
    left_cells = (left_places * len(across) * scale + answers.code[left]) * scale
    right_cells = right_places * scale**2 + answers.code[right]
    counts = np.zeros(len(down) * len(across) * scale**2)
    while (unfinished := start < stop).any():
        start, stop, left_cells = start[unfinished], stop[unfinished], left_cells[unfinished]
        np.add.at(counts, left_cells + right_cells[start], 1.0)
        start += 1
    return counts.reshape(len(down), len(across), scale, scale)


def _answers_of(answers: Answers, annotators: list[int]) -> tuple[Integers, Integers]:
    """The positions of these annotators' answers, and for each the annotator's place in the list."""
    positions = np.flatnonzero(np.isin(answers.annotator, annotators))
    order = np.argsort(annotators)
    return positions, order[np.searchsorted(annotators, answers.annotator[positions], sorter=order)]
