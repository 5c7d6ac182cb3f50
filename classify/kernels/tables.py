"""Tables 2, 3 and 5, each measured figure beside the paper's."""

from collections.abc import Callable, Iterator

import numpy as np

from classify.evaluation.folds import FOLDS
from classify.evaluation.paired import paired_t_test
from classify.jiang.tables import Cell, Table
from classify.kernels import published
from classify.kernels.candidates import PARTS
from classify.kernels.corpus import Task
from classify.kernels.experiments import TREES, Window, best_trees, build, cross_validate
from classify.kernels.sentences import SETTINGS

OURS = ["Precision", "Recall", "F"]
BOTH = [*OURS, "Paper's P", "Paper's R", "Paper's F"]

Rows = Iterator[list[Cell]]


def _beside(scores: np.ndarray, paper: tuple, part: str, against: np.ndarray | None = None) -> list[Cell]:
    """The means over the folds, the paper's, and the test of F against another row's."""
    theirs = np.round(np.atleast_1d(paper[PARTS.index(part)]) / 100, 4)
    p = None if against is None else paired_t_test(scores[:, 2], against[:, 2])
    return [*scores.mean(axis=0).tolist(), *theirs.tolist(), p]


def _vector_rows(part: str, task: Task) -> Rows:
    narrower: dict[bool, np.ndarray] = {}
    for (size, squared), paper in published.VECTOR.items():
        scores = cross_validate(task, build(task, [Window(size, squared)]))
        yield [str(size), "polynomial" if squared else "linear", *_beside(scores, paper, part, narrower.get(squared))]
        narrower[squared] = scores


def _tree_rows(part: str, task: Task) -> Rows:
    kernels = dict(zip(TREES, build(task, list(TREES)), strict=True))
    scores = {row: cross_validate(task, [kernels[name] for name in row.split("+")]) for row in published.CONVOLUTION}
    for row, paper in published.CONVOLUTION.items():
        yield [row, *_beside(scores[row], paper, part, scores["CON+DEP"])]
    augmented = cross_validate(task, build(task, best_trees(part), augmented=True))
    name = f"{'+'.join(best_trees(part))}, augmented"
    yield [name, *_beside(augmented, published.AUGMENTED, part, scores["CON+DEP"])]


def _combined_rows(part: str, task: Task) -> Rows:
    for setting in SETTINGS:
        narrow, wide, *trees = build(task, [Window(5), Window(10), *best_trees(part)], setting, augmented=True)
        alone = max(
            (cross_validate(task, [kernel]) for kernel in (narrow, wide)), key=lambda scores: scores[:, 2].mean()
        )
        combined = cross_validate(task, [wide, *trees])
        yield [setting, "VK", *_beside(alone, published.ALONE[setting], part)]
        yield [setting, "VK+CKs", *_beside(combined, published.COMBINED[setting], part, alone)]


TABLES: dict[int, tuple[str, list[str], Callable[[str, Task], Rows]]] = {
    2: ("Vector kernels", ["Window", "Kernel", *OURS, "Paper's F", "p against the narrower window"], _vector_rows),
    3: ("Convolution kernels", ["Kernels", *BOTH, "p against CON+DEP"], _tree_rows),
    5: (
        "The better vector kernel, alone and with convolution kernels",
        ["Setting", "Kernels", *BOTH, "p against VK"],
        _combined_rows,
    ),
}


def table(number: int, tasks: dict[str, Task], starting: Callable[[str], object]) -> Table:
    title, columns, rows_of = TABLES[number]
    rows: list[list[Cell]] = []
    for part, task in tasks.items():
        starting(f"Table {number}: {part}s")
        rows += ([part, *row] for row in rows_of(part, task))
    sizes = ", ".join(f"{len(task.yes):,} {part}s ({task.yes.mean():.0%} subjective)" for part, task in tasks.items())
    note = f"Means over {FOLDS} folds of documents: {sizes}."
    return Table(f"Table {number}. {title}", ["Part of speech", *columns], rows, note)
