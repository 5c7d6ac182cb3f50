"""A first classification, relaxation included, by one worker and then by two, each held to a core of its own."""

import os
import time
from collections.abc import Iterator

from benchmarks.classifying import trained_project
from benchmarks.measuring import Result, at_least, at_most
from benchmarks.trials.activities import drop_caches
from benchmarks.trials.site import Site, comes_true
from classify.models import PROBABILITIES
from graph.starting import start_classifying
from jobs.models import Job, Worker

TWEETS = 30_000


def run(site: Site) -> Iterator[Result]:
    project, seconds, answers = trained_project(TWEETS), [], []
    for number, core in enumerate(sorted(os.sched_getaffinity(0))[:2]):
        site.start_worker(number, "taskset", "--cpu-list", core)
        comes_true(lambda: Worker.count_alive() == len(site.workers()))
        drop_caches(project)
        began = time.monotonic()
        start_classifying(project, project.models.visible()[0])
        while Job.objects.unfinished().exists():
            time.sleep(0.2)
        seconds.append(time.monotonic() - began)
        run = project.runs.visible().filter(number=number + 1)[0]
        answers.append(set(run.predictions.values_list("item_id", "text_label", "label", *PROBABILITIES)))
        yield Result(f"{number + 1} one-core workers on {TWEETS:,} tweets", seconds[-1], "s")
    yield at_least("two workers against one", seconds[0] / seconds[1], "x", 1.6)
    yield at_most("two workers, answers unlike one's", len(answers[0] ^ answers[1]), "items", 0)
