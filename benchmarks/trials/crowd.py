"""Fifty annotators answer without a pause until their one batch is finished."""

import time
from collections.abc import Iterator

from benchmarks.measuring import Result, at_most
from benchmarks.trials.labellers import ANSWERS_PER_ITEM, Team
from benchmarks.trials.site import Site, comes_true

ANNOTATORS = 50


def run(site: Site) -> Iterator[Result]:
    team = Team(site, ANNOTATORS, items=75 if site.is_quick else 1000, pause=0)
    wanted = ANSWERS_PER_ITEM * team.project.batches.get().entries.count()
    site.serve(workers=0)
    began = time.monotonic()
    with team.at_work():
        comes_true(lambda: team.answered() >= wanted, 300)
        seconds = time.monotonic() - began
    name = f"{ANNOTATORS} annotators"
    yield from team.results(name)
    yield at_most(f"{name}, answers still wanted", wanted - team.answered(), "answers", 0)
    yield Result(f"{name}, speed", team.answered() / seconds, "answers/s")
