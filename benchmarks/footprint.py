"""The Corpus page, search, idle memory and a warm start, beside Label Studio and Potato where they are installed."""

import json
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from django.contrib.auth.models import User
from django.urls import reverse

from annotate.models import Project
from benchmarks import label_studio, potato
from benchmarks.measuring import Result, at_least, at_most, median_seconds
from benchmarks.peers import installed
from benchmarks.server import Visitor, megabytes, serving
from benchmarks.tweets import airline_tweets
from jobs.models import Worker

PAGE, SEARCH, MEMORY, START = "a page of 50 tweets", "a search with its count", "idle memory", "start to the first page"
UNITS = {PAGE: "ms", SEARCH: "ms", MEMORY: "MB", START: "s"}
REPEATS = 15


def beside_peers(project: Project, owner: User, word: str) -> Iterator[Result]:
    ours = _towards(project, owner, word)
    yield from (Result(f"{name}, {project.tweet_count:,} tweets", value, UNITS[name]) for name, value in ours.items())
    with TemporaryDirectory() as folder:
        tweets = airline_tweets(Path(folder), project.tweet_count, labelled=False)
        for peer, executable, measure in installed({"Label Studio": _label_studio, "Potato": _potato}):
            for name, value in measure(executable, tweets, word).items():
                yield Result(f"{name}, in {peer}", value, UNITS[name])
                if name == MEMORY:
                    yield at_most(f"{name}, against {peer}", ours[name] / value, "x", 0.5)
                else:
                    yield at_least(f"{name}, times as fast as {peer}", value / ours[name], "x", 5)


def _towards(project: Project, owner: User, word: str) -> dict[str, float]:
    corpus, count = (reverse(name, args=[project.slug]) for name in ("corpus", "match-count"))
    Worker.objects.all().delete()
    start = time.perf_counter()
    with serving() as port:
        visitor = Visitor(port, owner)
        visitor.request(corpus)
        started = time.perf_counter() - start
        while not Worker.objects.exists():
            time.sleep(0.1)
        time.sleep(2)
        return {
            START: started,
            MEMORY: megabytes(port),
            PAGE: 1000 * median_seconds(partial(visitor.request, corpus), REPEATS),
            SEARCH: 1000
            * median_seconds(lambda: [visitor.request(f"{at}?q={word}") for at in (corpus, count)], REPEATS),
        }


def _label_studio(executable: str, tweets: Path, word: str) -> dict[str, float]:
    holds = {"filter": "filter:tasks:data.text", "operator": "contains", "type": "String", "value": word}
    query = urlencode({"query": json.dumps({"filters": {"conjunction": "and", "items": [holds]}})})
    with label_studio.running(executable) as peer:
        project = peer.create_project()
        idle = megabytes(peer.port)
        imported = peer.import_file(project, tweets)
        page = f"tasks?project={project}&page=1&page_size=50"
        if not 0 < json.loads(peer.request(f"{page}&{query}"))["total"] < imported:
            raise SystemExit("Label Studio did not search.")
        return {
            MEMORY: idle,
            PAGE: 1000 * median_seconds(partial(peer.request, page), REPEATS),
            SEARCH: 1000 * median_seconds(partial(peer.request, f"{page}&{query}"), REPEATS),
        }


def _potato(executable: str, tweets: Path, word: str) -> dict[str, float]:
    """Potato reads its file at every start."""
    start = time.perf_counter()
    with potato.running(executable, tweets) as port:
        potato.Annotator(port)
        return {START: time.perf_counter() - start}
