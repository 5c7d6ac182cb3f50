"""How many of the most doubted labels are wrong, when a twentieth of the airline labels are flipped at random."""

from collections.abc import Iterator
from statistics import fmean

import numpy as np

from annotate.bulk import update_rows
from annotate.files.importing import import_paths
from annotate.labels import CODES, SENTIMENTS
from annotate.models import Item, Project
from annotate.projects.lifecycle import create_project
from benchmarks.measuring import Result, at_least, corpus
from classify.errors.doubt import most_doubted_first
from classify.errors.review import review_of, subjects
from classify.training.train import train
from jobs import running

FLIPPED = 0.05
SEEDS = (0, 1, 2)


def run() -> Iterator[Result]:
    project = create_project("Flipped labels")
    import_paths(project, [corpus("airline.csv")])
    labels = dict(project.items.exclude(final_label="").order_by("pk").values_list("pk", "final_label"))
    found = fmean(_share_found(project, labels, seed) for seed in SEEDS)
    yield at_least("flipped labels among the 5% most doubted", found, "share", 0.6)


def _share_found(project: Project, labels: dict[int, str], seed: int) -> float:
    rng = np.random.default_rng(seed)
    flipped = rng.choice(list(labels), round(FLIPPED * len(labels)), replace=False).tolist()
    given = labels | {pk: SENTIMENTS[(CODES[labels[pk]] + rng.integers(1, 3)) % 3] for pk in flipped}
    update_rows(Item, ["final_label", "blind_label"], [(label, label, pk) for pk, label in given.items()])
    running.run_here(train, project.pk, "Training", project_id=project.pk)

    review = review_of(project, subjects(project)[0])
    doubted = review.frozen.item_ids[most_doubted_first(review.frozen.training, review.probabilities)[: len(flipped)]]
    return float(np.isin(doubted, flipped).mean())
