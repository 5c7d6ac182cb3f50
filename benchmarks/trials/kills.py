"""SIGKILL at seeded random moments during import, training, classification and labelling."""

import time
from collections import Counter
from collections.abc import Iterator
from itertools import cycle

from benchmarks.measuring import Result, at_least
from benchmarks.trials.activities import activities, job_results
from benchmarks.trials.labellers import Team
from benchmarks.trials.site import Site, children, comes_true, kill

KILLS_PER_JOB_KIND, KILLS_IN_LABELLING = 13, 11
QUICK_KILLS_PER_JOB_KIND, QUICK_KILLS_IN_LABELLING = 3, 1
# Beyond this, a job would be right to give up.
MOST_KILLS_OF_ONE_JOB = 5
WEB, REDIS, WORKER, JOB, MACHINE = "web server", "Redis", "worker", "job's process", "worker with its jobs"


def strike(site: Site, victim: str) -> bool:
    """Returns whether there was such a process to kill."""
    workers = site.workers()
    busy = {worker: jobs for worker in workers if (jobs := children(worker))}
    if victim in (WEB, REDIS):
        site.stop("web" if victim == WEB else "redis")
    elif not busy:
        return False
    else:
        worker = site.random.choice(list(busy))
        kill(*{WORKER: [worker], JOB: busy[worker], MACHINE: [*busy[worker], worker]}[victim])
    time.sleep(site.random.uniform(0.1, 0.5))
    site.restart_the_dead()
    return True


def run(site: Site) -> Iterator[Result]:
    per_kind, in_labelling = KILLS_PER_JOB_KIND, KILLS_IN_LABELLING
    services = [WEB] if site.is_embedded else [WEB, REDIS]
    victims = cycle([WORKER, *reversed(services), JOB, MACHINE])
    if site.is_quick:
        per_kind, in_labelling = QUICK_KILLS_PER_JOB_KIND, QUICK_KILLS_IN_LABELLING
    team, kills, done = Team(site, size=3, items=5000, pause=0.5), Counter[str](), []
    site.serve(workers=1 if site.is_quick else 2)
    with team.at_work():
        for activity in activities(site):
            victim = next(victims)
            while kills[activity.name] < per_kind:
                activity.begin()
                began, before = time.monotonic(), kills.total()
                for _ in range(MOST_KILLS_OF_ONE_JOB):
                    comes_true(activity.has_begun)
                    if comes_true(activity.has_ended, site.random.uniform(0, activity.seconds)):
                        break
                    if kills[activity.name] < per_kind and strike(site, victim):
                        kills[activity.name] += 1
                        victim = next(victims)
                if kills.total() == before:  # The first was slower, as on a busy machine, so later moments would miss.
                    activity.seconds = time.monotonic() - began
                activity.judge()
            done.append(activity)
        team.pause = 0
        for _, victim in zip(range(in_labelling), cycle(services)):
            time.sleep(site.random.uniform(0.3, 1))
            kills["labelling"] += strike(site, victim)
    yield at_least("kills", kills.total(), "kills", per_kind * len(done) + in_labelling)
    yield from team.results("kills", 0)
    yield from job_results(site, "kills", done)
