"""The `paper` model on held-out files, through `ingest` and `train`."""

from collections.abc import Iterator

from benchmarks.measuring import Result, at_least, corpus, time_command

# Each corpus's training file, held-out file and targets.
CORPORA = {
    "Dong test": ("dong2014/train.raw", "dong2014/test.raw", {"accuracy": 0.70, "macro_f1": 0.68}),
    "Election dev": ("election-train.csv", "election-dev.csv", {"macro_f1": 0.46}),
    "NewsMTSC dev": ("newsmtsc-train.csv", "newsmtsc-dev.csv", {}),
}


def run() -> Iterator[Result]:
    from annotate.projects.lifecycle import get_project

    for name, (training, held_out, targets) in CORPORA.items():
        time_command("ingest", name, str(corpus(training)))
        time_command("ingest", name, str(corpus(held_out)), "--test")
        time_command("train", name, "--model", "paper")
        scores = get_project(name).models.get().scores
        for measure in ("accuracy", "macro_f1"):
            title, score = f"{name}, {measure}", scores[measure]
            unit = f"(95%: {score['low']:.3f} to {score['high']:.3f})"
            if measure in targets:
                yield at_least(title, score["value"], unit, targets[measure])
            else:
                yield Result(title, score["value"], unit)
