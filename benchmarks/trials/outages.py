"""PostgreSQL crashes during each kind of job, and Redis is down for the whole of one. Embedded, neither can happen."""

import time
from collections.abc import Iterator

from django.db import connection
from django.urls import reverse

from benchmarks.measuring import Result, at_most
from benchmarks.trials.activities import activities, job_results
from benchmarks.trials.labellers import Team
from benchmarks.trials.messages import Witness
from benchmarks.trials.site import Site, comes_true

UNREACHABLE = "The database cannot be reached"


def run(site: Site) -> Iterator[Result]:
    if site.is_embedded:
        return
    team, done = Team(site, size=2, items=2000, pause=0.2), []
    site.serve()
    witness = Witness(site, team.project)
    with team.at_work():
        for activity in activities(site):
            activity.begin()
            comes_true(activity.has_begun)
            time.sleep(site.random.uniform(0.1, 0.6) * activity.seconds)
            site.stop("postgres")
            witness.page(503, UNREACHABLE, reverse("corpus", args=[team.project.slug]))
            witness.health(503, database=False)
            witness.command(UNREACHABLE, "agreement", team.project.name)
            time.sleep(site.random.uniform(0, activity.seconds))
            site.restart_the_dead()
            connection.close()
            activity.judge()
            done.append(activity)

        site.stop("redis")
        done[0].begin()
        done[0].judge()
        witness.health(200, broker=False)
        witness.expect("The broker cannot be reached" in site.log.read_text(), "the worker's log")
        site.restart_the_dead()
        witness.health(200, database=True, broker=True)
    yield at_most(f"outages, unclear messages of {witness.read}", witness.unclear, "messages", 0)
    yield from team.results("outages", 503)
    yield from job_results(site, "outages", done)
