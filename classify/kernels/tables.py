"""Tables 2, 3 and 5, each measured figure beside the paper's."""

from collections.abc import Callable, Iterator

import numpy as np

from classify.evaluation.folds import FOLDS
from classify.evaluation.paired import paired_t_test
from classify.jiang.tables import Cell, Table
from classify.kernels.candidates import PARTS
from classify.kernels.corpus import Task
from classify.kernels.experiments import TREES, Window, best_trees, build, cross_validate
from classify.kernels.sentences import SETTINGS
from classify.kernels.windows import SIZES

# The paper's F for nouns, verbs and adjectives.
PAPER_LINEAR = {
    2: (53.66, 59.05, 63.23),
    5: (55.90, 61.58, 64.16),
    10: (55.68, 62.34, 64.52),
    20: (54.76, 62.68, 62.79),
}
PAPER_SQUARED = {
    2: (54.77, 62.34, 64.51),
    5: (59.29, 63.63, 66.52),
    10: (58.87, 64.46, 66.38),
    20: (55.90, 63.42, 64.33),
}
PAPER_TREES = {
    "CON": (52.84, 55.98, 61.83),
    "DEP": (52.17, 56.49, 59.72),
    "PAS": (12.04, 18.56, 29.87),
    "CON+DEP": (55.23, 59.10, 63.80),
    "CON+PAS": (54.34, 60.18, 62.01),
    "DEP+PAS": (53.12, 58.76, 59.66),
    "CON+DEP+PAS": (55.64, 60.65, 63.65),
}
PAPER_AUGMENTED = (56.80, 61.16, 64.69)
PAPER_VECTOR = {"NoTW": (50.85, 59.77, 61.32), "TW": (59.29, 64.46, 66.52), "TW+OP": (60.41, 65.07, 68.39)}
PAPER_COMBINED = {"NoTW": (56.19, 60.22, 63.98), "TW": (61.12, 63.73, 68.47), "TW+OP": (62.29, 65.08, 69.43)}
SCORES = ["Precision", "Recall", "F", "Paper's F"]

Rows = Iterator[list[Cell]]


def _beside(scores: np.ndarray, paper: tuple[float, ...], part: str) -> list[Cell]:
    return [*scores.mean(axis=0).tolist(), round(paper[PARTS.index(part)] / 100, 4)]


def _vector_rows(part: str, task: Task) -> Rows:
    for size in SIZES:
        for name, squared, paper in (("linear", False, PAPER_LINEAR), ("polynomial", True, PAPER_SQUARED)):
            scores = cross_validate(task, build(task, [Window(size, squared)]))
            yield [str(size), name, *_beside(scores, paper[size], part)]


def _tree_rows(part: str, task: Task) -> Rows:
    kernels = dict(zip(TREES, build(task, list(TREES)), strict=True))
    for names, paper in PAPER_TREES.items():
        yield [names, *_beside(cross_validate(task, [kernels[name] for name in names.split("+")]), paper, part)]
    scores = cross_validate(task, build(task, best_trees(part), augmented=True))
    yield [f"{'+'.join(best_trees(part))}, augmented", *_beside(scores, PAPER_AUGMENTED, part)]


def _combined_rows(part: str, task: Task) -> Rows:
    for setting in SETTINGS:
        narrow, wide, *trees = build(task, [Window(5), Window(10), *best_trees(part)], setting, augmented=True)
        alone = max(
            (cross_validate(task, [kernel]) for kernel in (narrow, wide)), key=lambda scores: scores[:, 2].mean()
        )
        combined = cross_validate(task, [wide, *trees])
        yield [setting, "VK", *_beside(alone, PAPER_VECTOR[setting], part), None]
        p = paired_t_test(combined[:, 2], alone[:, 2])
        yield [setting, "VK+CKs", *_beside(combined, PAPER_COMBINED[setting], part), p]


TABLES: dict[int, tuple[str, list[str], Callable[[str, Task], Rows]]] = {
    2: ("Vector kernels", ["Window", "Kernel", *SCORES], _vector_rows),
    3: ("Convolution kernels", ["Kernels", *SCORES], _tree_rows),
    5: (
        "The better vector kernel, alone and with convolution kernels",
        ["Setting", "Kernels", *SCORES, "p against VK"],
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
