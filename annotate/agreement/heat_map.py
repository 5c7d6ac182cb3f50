"""Cohen's kappa between annotators, laid out as a grid. A crowd is shown one block at a time."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from annotate.labels import ANSWERS
from annotate.models import Annotator
from annotate.statistics.answers import Answers
from annotate.statistics.coefficients import cohen_kappa
from annotate.statistics.pairs import confusions

BLOCK = 12
FEW_SHARED = 10
SHADES = 5
# Shades span the kappas on show, so that the odd one out is seen, but never so little that noise looks like a finding.
NARROWEST_SPAN = 0.3


@dataclass(frozen=True)
class Cell:
    other: Annotator
    items: int
    kappa: float | None
    heat: int  # 0 where the pair shares too few items to tell.


def kappa_grid(answers: Answers, down: list[Annotator], across: list[Annotator]) -> list[tuple[Annotator, list[Cell]]]:
    rows, columns = [one.pk for one in down], [other.pk for other in across]
    matrices = confusions(answers, rows, columns)
    matrices[np.equal.outer(rows, columns)] = 0
    shared, kappas = matrices.sum((2, 3)).astype(int), cohen_kappa(matrices)
    telling = (shared >= FEW_SHARED) & np.isfinite(kappas)
    heats = np.zeros_like(shared)
    if telling.any():
        below_best = (kappas[telling].max() - kappas[telling]) / max(np.ptp(kappas[telling]), NARROWEST_SPAN)
        heats[telling] = SHADES - np.round(below_best * (SHADES - 1))
    values = zip(down, shared.tolist(), np.ma.masked_invalid(kappas).tolist(), heats.tolist(), strict=True)
    return [(one, list(map(Cell, across, *row, strict=True))) for one, *row in values]


def confusion_grid(confusion: list[list[int]]) -> list[tuple[str, list[tuple[str, int, int]]]]:
    """Each row's label, and its cells' label, count and shade."""
    most = max(1, *map(max, confusion))
    return [
        (label, [(other, count, ceil(SHADES * count / most)) for other, count in zip(ANSWERS, row, strict=False)])
        for label, row in zip(ANSWERS, confusion, strict=False)
    ]
