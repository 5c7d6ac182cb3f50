"""How many of the most doubted labels are wrong, when a twentieth of the airline labels are flipped at random."""

import csv
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from annotate.files.importing import import_paths
from annotate.labels import CODES, SENTIMENTS
from annotate.projects.lifecycle import create_project
from benchmarks.measuring import Result, at_least, corpus
from classify.errors.doubt import most_doubted_first
from classify.errors.review import review_of, subjects
from classify.training.train import train
from jobs import running

FLIPPED = 0.05
SEEDS = (0, 1, 2)


def run() -> Iterator[Result]:
    found = np.mean([_share_found(seed) for seed in SEEDS])
    yield at_least("flipped labels among the 5% most doubted", found, "share", 0.6)


def _share_found(seed: int) -> float:
    with corpus("airline.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    rng = np.random.default_rng(seed)
    flipped = [rows[row] for row in rng.choice(len(rows), round(FLIPPED * len(rows)), replace=False)]
    for row in flipped:
        row["label"] = SENTIMENTS[(CODES[row["label"]] + rng.integers(1, 3)) % 3]
    project = create_project(f"Flipped labels {seed}")
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder) / "flipped.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        import_paths(project, [path])
    running.run_here(train, project.pk, "Training", project_id=project.pk, kind="paper")

    review = review_of(project, subjects(project)[0])
    top = review.frozen.item_ids[most_doubted_first(review.frozen.training, review.probabilities)[: len(flipped)]]
    doubted = set(project.items.filter(pk__in=top.tolist()).values_list("tweet__post_id", "target__name"))
    return len(doubted & {(row["id"], row["target"]) for row in flipped}) / len(flipped)
