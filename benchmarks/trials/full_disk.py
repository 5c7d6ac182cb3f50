"""The disk that holds the files and the database fills up during each kind of job, and is then given room again."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.client import BOUNDARY, encode_multipart
from django.urls import reverse

from benchmarks.measuring import Result, at_most
from benchmarks.trials.activities import activities, job_results, write_posts
from benchmarks.trials.labellers import Team
from benchmarks.trials.messages import Witness
from benchmarks.trials.site import Site, comes_true

FULL = "The disk is full"


@contextmanager
def filled(site: Site) -> Iterator[None]:
    with (ballast := site.disk / "ballast").open("wb", buffering=0) as file, suppress(OSError):
        while True:
            file.write(bytes(2**20))
    yield
    ballast.unlink()
    site.restart_the_dead()  # PostgreSQL stops where it cannot write its log.
    connection.close()


def run(site: Site) -> Iterator[Result]:
    team, done = Team(site, size=2, items=2000, pause=0.2), []
    posts = write_posts(site.folder, 20_000, 0)
    upload = encode_multipart(BOUNDARY, {"file": SimpleUploadedFile(posts.name, posts.read_bytes())})
    site.serve()
    witness, imports = Witness(site, team.project), reverse("import", args=[team.project.slug])
    with team.at_work():
        for activity in activities(site):
            activity.begin()
            comes_true(activity.has_begun)
            time.sleep(site.random.uniform(0.1, 0.4) * activity.seconds)
            with filled(site):
                witness.page(503, FULL, imports, upload)
                witness.health(503, disk=False)
                witness.command(FULL, "ingest", f"Late {activity.name}", posts)
                witness.command(FULL, "backup", site.disk / "backup.zip")
                time.sleep(activity.seconds)
            activity.judge()
            witness.health(200, disk=True)
            witness.expect((again := site.command("ingest", f"Late {activity.name}", posts)).returncode == 0, again)
            done.append(activity)
    yield at_most(f"full disk, unclear messages of {witness.read}", witness.unclear, "messages", 0)
    yield from team.results("full disk", 503)
    yield from job_results(site, "full disk", done)
