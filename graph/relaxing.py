"""Relax one text run, and keep what the Graph page needs to explain it."""

import numpy as np

from classify.models import Run
from graph.gathering import gather_evidence, link_project
from graph.lending import borrowed_bearings
from graph.models import Summary
from graph.relaxation.estimator import Relaxation
from graph.relaxation.record import arrays_of_graph, arrays_of_pass
from graph.stored import StoredRecord, save_arrays
from graph.summarising import Tally
from jobs.progress import Progress


def relax_run(run: Run, item_ids: np.ndarray, text: np.ndarray, method: str, progress: Progress) -> np.ndarray:
    """The items' relaxed probabilities. A job that resumes gets the same ones, whatever has been labelled since."""
    if not Summary.objects.filter(run=run).exists():
        _relax(run, item_ids, text, method, progress)
    record, relaxed = StoredRecord(run), text.copy()
    relaxed[np.isin(item_ids, record.item_ids)] = record.relaxed[np.isin(record.item_ids, item_ids)]
    return relaxed


def _relax(run: Run, item_ids: np.ndarray, text: np.ndarray, method: str, progress: Progress) -> None:
    linked = link_project(run.project, progress, item_ids)
    graph = linked.graph
    evidence = gather_evidence(run.model, linked, text[item_ids.searchsorted(linked.item_ids)], progress)
    progress.report("Learning how links bear on labels")
    relaxation = Relaxation(method).fit(graph, evidence, borrowed_bearings(run.model, method))

    tally, relaxed = Tally(linked, evidence, relaxation), evidence.text[: graph.n_items].copy()
    for number, done in enumerate(relaxation.passes(graph, evidence), 1):
        progress.report("Relaxing labels", number, len(evidence.passes))
        save_arrays(run, arrays_of_pass(graph, evidence, done, relaxation.choices_[done.fold].bearings))
        done.answer(relaxed)
        tally.add(done)
        del done  # Its rounds are the largest thing in memory, and the next pass is about to make as many.
    rows = {"item_ids": linked.item_ids, "tweet_ids": linked.tweet_ids, "target_ids": linked.target_ids}
    save_arrays(run, [*arrays_of_graph(graph, evidence), *rows.items(), ("relaxed", relaxed)])
    tally.save(run, relaxed, progress)
