"""The `tuned` model on held-out files, through `ingest` and `train`. Needs PyTorch, and an hour or two."""

import os
from collections.abc import Iterator, Sequence
from statistics import mean

from benchmarks.measuring import Result, at_least, at_most, corpus, median_seconds, time_command

# Each corpus's training file, held-out file and targets.
CORPORA = {
    "Dong test": ("dong2014/train.raw", "dong2014/test.raw", {"accuracy": 0.775, "macro_f1": 0.769}),
    "Election dev": ("election-train.csv", "election-dev.csv", {"macro_f1": 0.57}),
    "NewsMTSC dev": ("newsmtsc-train.csv", "newsmtsc-dev.csv", {"accuracy": 0.81, "macro_f1": 0.80}),
}
SEEDS = (0, 1, 2)
TIMED_ITEMS = 256


def run() -> Iterator[Result]:
    for name in CORPORA:
        yield from scores(name, SEEDS)
    yield from speed("Dong test")


def scores(name: str, seeds: Sequence[int]) -> Iterator[Result]:
    from annotate.projects.lifecycle import get_project

    training, held_out, targets = CORPORA[name]
    time_command("ingest", name, str(corpus(training)))
    time_command("ingest", name, str(corpus(held_out)), "--test")
    before = _processor_minutes()
    for seed in seeds:
        time_command("train", name, "--model", "tuned", "--seed", str(seed))
    minutes, title = (_processor_minutes() - before) / len(seeds), f"{name}, training"
    yield at_most(title, minutes, "core-minutes", 30) if name == "Dong test" else Result(title, minutes, "core-minutes")

    found = [model.scores for model in get_project(name).models.visible().filter(kind="tuned", seed__in=seeds)]
    for measure in ("accuracy", "macro_f1"):
        value, low, high = (mean(each[measure][part] for each in found) for part in ("value", "low", "high"))
        title, unit = f"{name}, {measure}", f"(95%: {low:.3f} to {high:.3f})"
        yield at_least(title, value, unit, targets[measure]) if measure in targets else Result(title, value, unit)
    yield at_most(f"{name}, calibration error", mean(each["calibration"]["error"] for each in found), "", 0.05)


def speed(name: str) -> Iterator[Result]:
    """On tweets that are parsed already, as they are after any earlier model."""
    from annotate.projects.lifecycle import get_project
    from benchmarks import roberta
    from classify.training.predicting import examples_of
    from classify.training.stored import load_estimator

    project = get_project(name)
    estimator = load_estimator(project.models.visible().filter(kind="tuned")[0])
    examples = examples_of(project.items.order_by("-pk")[:TIMED_ITEMS])
    ours = len(examples) / median_seconds(lambda: estimator.predict_proba(examples), 3)
    theirs = roberta.items_per_second([example.parse.text for example in examples])
    yield Result("Prediction", ours, "items/s")
    yield Result("Prediction by RoBERTa-base", theirs, "items/s")
    yield at_least("Prediction against RoBERTa-base", ours / theirs, "times as fast", 8)


def _processor_minutes() -> float:
    times = os.times()
    return (times.children_user + times.children_system) / 60
