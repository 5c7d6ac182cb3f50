"""`predict` beside spaCy alone on the same cores, the first time and with its parses kept, and its memory."""

import csv
import multiprocessing
import os
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from benchmarks.measuring import Result, at_least, at_most, corpus, time_command
from classify.linguistics import pipeline

if TYPE_CHECKING:  # The bare parser's processes import this module without setting Django up.
    from annotate.models import Project

SMALL, LARGE = 10_000, 100_000
LABELLED = 2000


def run() -> Iterator[Result]:
    bare = bare_parser_speed([row["text"] for row in tweets(SMALL)])
    yield Result("spaCy alone, once loaded", bare, "tweets/s")
    memory: dict[str, list[float]] = {}
    for count in (SMALL, LARGE):
        project = trained_project(count)
        for name, options, target in (("first", [], 0.8), ("second", [], 5), ("text-only second", ["--no-graph"], 5)):
            seconds, megabytes = time_command("predict", project.name, *options)
            memory.setdefault(name, []).append(megabytes)
            yield Result(f"{name} predict of {count:,}", count / seconds, "tweets/s")
            yield Result(f"{name} predict of {count:,}, peak memory", megabytes, "MB")
            if count == LARGE:
                yield at_least(f"{name} predict, against spaCy alone", count / seconds / bare, "x", target)
                yield at_most(f"{name} predict, memory against {SMALL:,}", megabytes / memory[name][0], "x", 1.25)


def tweets(count: int) -> Iterator[dict[str, str]]:
    """The airline tweets over and over, with a number added to text and author so that no copy saves any work."""
    with corpus("airline.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    for number in range(count):
        copy, row = number // len(rows), rows[number * 7919 % len(rows)]
        yield row | {"id": str(number + 1), "text": f"{row['text']} {copy}", "author": f"{row['author']}{copy}"}


def trained_project(count: int) -> Project:
    """A project with a model and no parses."""
    from annotate.projects.lifecycle import get_project
    from annotate.storage import delete_folder, project_path

    name, rows = f"Classifying {count}", tweets(count)
    ingest(name, islice(rows, LABELLED))
    time_command("train", name, "--model", "paper")
    ingest(name, (row | {"label": ""} for row in rows))
    project = get_project(name)
    delete_folder(project_path(project.pk, "parses"))
    return project


def ingest(project: str, rows: Iterator[dict[str, str]]) -> None:
    with TemporaryDirectory() as folder:
        with (path := Path(folder, "tweets.csv")).open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, ["id", "text", "author", "created_at", "target", "label"])
            writer.writeheader()
            writer.writerows(rows)
        time_command("ingest", project, str(path))


def bare_parser_speed(texts: list[str]) -> float:
    """A process for each core tags and parses its share and keeps nothing. Loading is not timed."""
    from joblib import cpu_count

    shares = [texts[core :: cpu_count()] for core in range(cpu_count())]
    with ProcessPoolExecutor(len(shares), multiprocessing.get_context("spawn")) as pool:
        return sum(pool.map(_speed_of_one, shares))


def _speed_of_one(texts: list[str]) -> float:
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    import spacy

    from classify.linguistics.parser import CHUNK, UNUSED

    nlp = spacy.load(pipeline.fetch(), exclude=UNUSED)
    start = time.perf_counter()
    return sum(1 for _ in nlp.pipe(texts, batch_size=CHUNK)) / (time.perf_counter() - start)
