"""How fast `quick` classifies tweets that it has never parsed or encoded, beside RoBERTa-base on the same ones."""

import time
from collections.abc import Iterator

from annotate.projects.lifecycle import get_project
from benchmarks import roberta
from benchmarks.measuring import Result, at_least, corpus, time_command
from classify.training.predicting import examples_of, probabilities
from classify.training.stored import load_estimator

NAME = "First prediction"
# RoBERTa takes only one text in this many, since all would take it minutes.
EVERY = 16


def run() -> Iterator[Result]:
    time_command("ingest", NAME, str(corpus("dong2014/test.raw")))
    time_command("train", NAME, "--model", "quick")
    project = get_project(NAME)
    model, last = project.models.get(), project.items.latest("pk")
    time_command("ingest", NAME, str(corpus("dong2014/train.raw")))
    new = project.items.filter(pk__gt=last.pk).order_by("pk")
    load_estimator(model).predict_proba(examples_of([last]))  # Neither side is timed while it loads its network.

    start = time.perf_counter()
    ours = len(probabilities(model, new.values_list("tweet_id", "target_id"))) / (time.perf_counter() - start)
    theirs = roberta.items_per_second(list(new.values_list("tweet__text", flat=True))[::EVERY])
    yield Result("quick, with parsing and the caches written", ours, "items/s")
    yield Result("RoBERTa-base", theirs, "items/s")
    yield at_least("quick against RoBERTa-base", ours / theirs, "times", 8)
