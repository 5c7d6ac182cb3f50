"""The `paper` and `quick` models on held-out files, through `ingest` and `train`."""

from collections.abc import Iterator
from statistics import mean

from benchmarks.measuring import Result, at_least, at_most, corpus, time_command

# Each corpus's training file and held-out file.
CORPORA = {
    "Dong test": ("dong2014/train.raw", "dong2014/test.raw"),
    "Election dev": ("election-train.csv", "election-dev.csv"),
    "NewsMTSC dev": ("newsmtsc-train.csv", "newsmtsc-dev.csv"),
}
TARGETS = {
    ("paper", "Dong test"): {"accuracy": 0.70, "macro_f1": 0.68},
    ("paper", "Election dev"): {"macro_f1": 0.46},
    ("quick", "Dong test"): {"accuracy": 0.735, "macro_f1": 0.715},
    ("quick", "Election dev"): {"macro_f1": 0.52},
    ("quick", "NewsMTSC dev"): {"accuracy": 0.76, "macro_f1": 0.75},
}
CALIBRATION_ERROR = 0.05
SEEDS = (0, 1, 2)


def run() -> Iterator[Result]:
    from annotate.projects.lifecycle import get_project

    for name, (training, held_out) in CORPORA.items():
        time_command("ingest", name, str(corpus(training)))
        time_command("ingest", name, str(corpus(held_out)), "--test")
        for kind in ("quick", "paper"):
            seconds = [time_command("train", name, "--model", kind, "--seed", str(seed))[0] for seed in SEEDS]
            scores = [model.scores for model in get_project(name).models.filter(kind=kind)]
            for measure in ("accuracy", "macro_f1"):
                value, low, high = (mean(each[measure][part] for each in scores) for part in ("value", "low", "high"))
                title, unit = f"{kind}, {name}, {measure}", f"(95%: {low:.3f} to {high:.3f})"
                target = TARGETS.get((kind, name), {}).get(measure)
                yield at_least(title, value, unit, target) if target else Result(title, value, unit)
            error = mean(each["calibration"]["error"] for each in scores)
            yield at_most(f"{kind}, {name}, calibration error", error, "", CALIBRATION_ERROR)
            yield Result(f"{kind}, {name}, training again", min(seconds[1:]), "s")
