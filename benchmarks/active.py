"""Active learning on airline.csv: does a `quick` model learn as much from 1,000 picked labels as from 2,000 random?

In each repeat a fifth of the tweets are held out. Picking starts from 100 random labels, and adds 100 at a time.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from annotate.bulk import chunks
from annotate.projects.lifecycle import get_project
from benchmarks.measuring import Result, at_least, corpus, time_command
from classify.active.choosing import TextVectors, choose
from classify.active.picking import SIZE
from classify.evaluation.scores import confusion, macro_f1
from classify.quick.estimator import QuickModel
from classify.training import questions
from classify.training.parse_cache import with_parses
from classify.training.training_data import TrainingData, training_data

SEEDS = range(5)
PICKED, RANDOM = 1000, 2000


def run() -> Iterator[Result]:
    time_command("ingest", "Airline", str(corpus("airline.csv")))
    project = get_project("Airline")
    data = training_data(project)
    batches = with_parses(project.pk, questions.of_pairs(data.pairs))
    examples = [question.example(parses) for batch, parses in batches for question in batch]
    texts, features = np.array([each.parse.text for each in examples], object), QuickModel().featurise(examples)
    known = dict(
        zip(texts, np.concatenate([QuickModel().text_vectors(part) for part in chunks(texts, 1000)]), strict=True)
    )

    def text_vectors(wanted: Sequence[str]) -> np.ndarray:
        return np.array([known[text] for text in wanted])

    picked, as_many, twice = np.array([repeat(data, features, texts, text_vectors, seed) for seed in SEEDS]).T

    def spread(scores: np.ndarray) -> str:
        return f"macro-F1 (sd {scores.std(ddof=1):.3f} over {len(scores)} repeats)"

    yield Result(f"{PICKED:,} random labels", as_many.mean(), spread(as_many))
    yield Result(f"{RANDOM:,} random labels", twice.mean(), spread(twice))
    yield at_least(f"{PICKED:,} picked labels", picked.mean(), spread(picked), float(twice.mean()))


def repeat(data: TrainingData, features: Any, texts: np.ndarray, text_vectors: TextVectors, seed: int) -> list[float]:
    is_held_out, y = data.folds(seed) == 0, data.training
    pool, held_out = np.random.default_rng(seed).permutation(np.flatnonzero(~is_held_out)), features[is_held_out]

    def fitted(rows: np.ndarray) -> QuickModel:
        return QuickModel(seed=seed).fit(features[rows], y[rows], data.groups[rows])

    labelled = pool[:SIZE]
    while len(labelled) < PICKED:
        free = pool[~np.isin(data.groups[pool], data.groups[labelled])]
        found = fitted(labelled).predict_proba(features[free])
        chosen = choose(found, texts[free].tolist(), SIZE, text_vectors, texts[labelled].tolist())
        labelled = np.concatenate([labelled, free[chosen]])
    models = map(fitted, (labelled, pool[:PICKED], pool[:RANDOM]))
    return [float(macro_f1(confusion(y[is_held_out], model.predict(held_out)))) for model in models]
