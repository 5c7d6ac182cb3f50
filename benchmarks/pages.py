"""Every page, API route, command and job on a finished study, from 14,640 tweets to a million."""

from collections.abc import Iterator
from functools import partial
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory

from django.contrib.auth.models import User

from annotate.models import Project
from benchmarks import footprint, writing
from benchmarks.addresses import addresses
from benchmarks.measuring import Result, at_most, median_seconds, time_command
from benchmarks.server import Visitor, serving
from benchmarks.study import Grower, airline_study
from benchmarks.tweets import SMALL
from towards.api.tokens import make_token

USUAL_COPIES, MILLION_COPIES = 7, 69
COMMON_WORD = "flight"
REPEATS = 7
COMMANDS = (["agreement"], ["shares"], ["export", "judgments"], ["export", "labels"], ["export", "predictions"])


def run() -> Iterator[Result]:
    owner = User.objects.create(username="pages")
    project = airline_study(owner)
    grower, times = Grower(project), {}
    for copies in (1, USUAL_COPIES, MILLION_COPIES):
        grower.grow_to(copies)
        times[copies] = page_milliseconds(project, owner)
        yield from (Result(f"{name}, {SMALL * copies:,} tweets", taken, "ms") for name, taken in times[copies].items())
        yield from commands(project)
        yield from writing.changes(project, owner)
        if copies == USUAL_COPIES:
            yield from footprint.beside_peers(project, owner, COMMON_WORD)
    for name, taken in times[MILLION_COPIES].items():
        title, growth = f"{name}, a million tweets against {SMALL:,}", taken / times[1][name]
        # A page fetches an exact count of matches after it is shown, and that must visit every match.
        yield Result(title, growth, "x") if name.split()[0].endswith("-count") else at_most(title, growth, "x", 3)


def page_milliseconds(project: Project, owner: User) -> dict[str, float]:
    """The median of several visits, after one that fills the server's caches."""
    found, token = {}, {"Authorization": f"Bearer {make_token(owner, 'benchmark')[1]}"}
    with serving("--no-worker") as port:
        visitor = Visitor(port, owner)
        for name, path in addresses(project, COMMON_WORD).items():
            headers = token if path.startswith("/api/") else {}
            if visitor.send(path, headers=headers)[0] != HTTPStatus.METHOD_NOT_ALLOWED:
                found[name] = 1000 * median_seconds(partial(visitor.request, path, headers=headers), REPEATS)
    return found


def commands(project: Project) -> Iterator[Result]:
    with TemporaryDirectory() as folder:
        lines = {" ".join(words): [words[0], project.name, *words[1:]] for words in COMMANDS}
        for name, arguments in (lines | {"backup": ["backup", str(Path(folder, "backup.zip"))]}).items():
            seconds, megabytes = time_command(*arguments)
            yield Result(f"towards {name}, {project.tweet_count:,} tweets", seconds, "s")
            yield Result(f"towards {name}, {project.tweet_count:,} tweets, peak memory", megabytes, "MB")
