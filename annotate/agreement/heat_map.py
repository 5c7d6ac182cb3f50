"""Cohen's kappa between annotators, laid out as a grid. A crowd is shown one block at a time."""

from dataclasses import dataclass
from math import ceil, isnan

from annotate.labels import ANSWERS
from annotate.models import Annotator
from annotate.statistics.answers import Answers
from annotate.statistics.coefficients import cohen_kappa
from annotate.statistics.pairs import confusions

BLOCK = 12
FEW_SHARED = 10


def heat(share: float) -> int:
    """The stylesheet's shade, from 0 to 5."""
    return max(0, ceil(5 * share))


@dataclass(frozen=True)
class Cell:
    other: Annotator
    items: int
    kappa: float | None

    @property
    def heat(self) -> int:
        return heat(self.kappa or 0)

    @property
    def is_thin(self) -> bool:
        return self.items < FEW_SHARED


def kappa_grid(answers: Answers, down: list[Annotator], across: list[Annotator]) -> list[tuple[Annotator, list[Cell]]]:
    """Nobody shares an item with themselves."""
    matrices = confusions(answers, [one.pk for one in down], [other.pk for other in across])
    shared, kappas = matrices.sum((2, 3)).astype(int).tolist(), cohen_kappa(matrices).tolist()

    def cell(one: Annotator, other: Annotator, items: int, kappa: float) -> Cell:
        return Cell(other, 0, None) if one.pk == other.pk else Cell(other, items, None if isnan(kappa) else kappa)

    return [
        (one, [cell(one, *values) for values in zip(across, shared[row], kappas[row], strict=True)])
        for row, one in enumerate(down)
    ]


def confusion_grid(confusion: list[list[int]]) -> list[tuple[str, list[tuple[str, int, int]]]]:
    """Each row's label, and its cells' label, count and shade."""
    # The root keeps the disagreements visible beside the much larger diagonal.
    most = max(1, *map(max, confusion))
    return [
        (label, [(other, count, heat((count / most) ** 0.5)) for other, count in zip(ANSWERS, row, strict=False)])
        for label, row in zip(ANSWERS, confusion, strict=False)
    ]
