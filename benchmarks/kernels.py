"""The kernels paper on MPQA: its best setting, and the fast path against the exact SVM."""

import json
import os
import tempfile
import time
from collections.abc import Iterator

from benchmarks.measuring import Result, at_least, at_most, corpus, time_command
from classify.kernels.candidates import NOUN
from classify.kernels.corpus import Task, read_marked, tasks
from classify.kernels.experiments import Window, best_trees, build, cross_validate
from classify.kernels.sentences import TW_OP
from classify.linguistics.lexicons import read_lexicon

MPQA, CLUES = "mpqa-2.0.tar.gz", "lexicons/mpqa-clues.tff"
WITHIN_3_POINTS = {"noun": 0.593, "verb": 0.621, "adjective": 0.664}
SUBSET = 10_000


def table_5() -> Iterator[Result]:
    arguments = ["reproduce", "kernels", str(corpus(MPQA)), "--lexicon", str(corpus(CLUES)), "--table", "5", "--json"]
    before = os.times()
    with tempfile.TemporaryFile() as output:
        _, megabytes = time_command(*arguments, output=output)
        output.seek(0)
        [table] = json.load(output)["tables"]
    after = os.times()
    for row in (dict(zip(table["columns"], cells, strict=True)) for cells in table["rows"]):
        if (row["Setting"], row["Kernels"]) == (TW_OP, "VK+CKs"):
            part = row["Part of speech"]
            yield at_least(f"The paper's best setting, {part}s", row["F"], "F", WITHIN_3_POINTS[part])
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    yield at_most("Table 5, with parsing", seconds / 60, "CPU minutes", 30)
    yield at_most("Table 5, peak memory", megabytes, "MB", 4000)


def fast_path() -> Iterator[Result]:
    nouns = tasks(read_marked([corpus(MPQA)]), read_lexicon(corpus(CLUES)))[NOUN]
    subset = Task(nouns.words[:SUBSET], nouns.yes[:SUBSET], nouns.folds[:SUBSET])
    fast_f, _, _ = _cross_validated(subset, exact=False)  # First, so that no timing includes compiling.
    exact_f, _, exact_seconds = _cross_validated(subset, exact=True)
    _, building, fast_seconds = _cross_validated(nouns, exact=False)
    yield Result(f"Exact SVM, {SUBSET:,} nouns", exact_f, "F")
    yield Result(f"Fast path, {SUBSET:,} nouns", fast_f, "F")
    yield at_most("The fast path's difference", 100 * abs(exact_f - fast_f), "points", 1)
    # The Gram matrix is quadratic, and its solver at least that.
    extrapolated = building + exact_seconds * (len(nouns.yes) / SUBSET) ** 2
    yield Result(f"Exact SVM, {SUBSET:,} nouns, once the trees are built", exact_seconds, "CPU seconds")
    yield Result(f"Exact SVM, {len(nouns.yes):,} nouns, extrapolated", extrapolated, "CPU seconds")
    yield Result(f"Fast path, {len(nouns.yes):,} nouns", building + fast_seconds, "CPU seconds")
    yield at_least("The fast path's speed-up", extrapolated / (building + fast_seconds), "times", 20)


def _cross_validated(task: Task, exact: bool) -> tuple[float, float, float]:
    """The best setting's F, the seconds to build its trees and windows, and the seconds for all that follows."""
    start = time.process_time()
    kernels = build(task, [Window(10), *best_trees(NOUN)], TW_OP, augmented=True)
    built = time.process_time()
    scores = cross_validate(task, kernels, exact)
    return scores[:, 2].mean(), built - start, time.process_time() - built
