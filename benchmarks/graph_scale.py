"""Relaxation and its pages on invented graphs, from the demo's size to a million items."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import django
import numpy as np
from django.contrib.auth.models import User

from annotate.bulk import insert_rows
from annotate.corpus.totals import refresh_totals
from annotate.labels import SENTIMENTS
from annotate.models import Item, Tweet
from annotate.projects.lifecycle import create_project
from benchmarks.measuring import Result, at_least, at_most, median_seconds
from benchmarks.server import Visitor, serving
from classify.models import Model, Run
from graph.lending import save_bearings
from graph.relaxation.estimator import Relaxation
from graph.relaxation.relations import LEARNED, Relation
from graph.relaxation.rounds import relax
from graph.relaxing import relax_run
from jobs.progress import Progress
from jobs.running import run_here
from tests.graph.reference import relax_plainly, to_networkx
from tests.graph.worlds import bare_tweets, guessed, loyal_views, one_target, tangle

MILLION, DEMO, LABELS = 1_000_000, 500, 20_000
PAPERS = (Relation.AUTHOR, Relation.RETWEET, Relation.REPLIED_TO, Relation.REPLY)
ROUNDS = 5


def run() -> Iterator[Result]:
    # The loop runs on a tenth of the graph, which flatters it: the whole would take it several minutes and gigabytes.
    seconds, megabytes = apart(time_arrays, MILLION)
    plain = 10 * apart(time_plain_loop, MILLION // 10)[0]
    yield Result(f"{ROUNDS} rounds on 1,000,000 items and 3,000,000 links", seconds, "CPU s")
    yield at_most("their peak memory", megabytes, "MB", 2048)
    yield at_least("their speed against the networkx loop", plain / seconds, "x", 50)
    for name, timer, size in (("one author's week", time_author, 20_000), ("one tweet's retweets", time_hub, 100_000)):
        small, large = (np.array(apart(timer, count)) for count in (size, 10 * size))
        for what, unit, value, growth in zip(("time", "memory"), ("CPU s", "MB"), small, large / small, strict=True):
            yield Result(f"{name} of {size:,}: {what}", float(value), unit)
            yield at_most(f"{name}, ten times as many: {what}", growth, "x", 15)
    yield from pages()


def apart(timer: Callable[[int], float], size: int) -> tuple[float, float]:
    """Seconds and peak megabytes, in a process of its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), django.setup) as pool:
        return pool.submit(_with_memory, timer, size).result()


def _with_memory(timer: Callable[[int], float], size: int) -> tuple[float, float]:
    seconds = timer(size)
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def cpu_seconds(action: Callable[[], object]) -> float:
    start = time.process_time()
    action()
    return time.process_time() - start


def time_arrays(count: int) -> float:
    return cpu_seconds(partial(relax, *tangle(count, 3 * count, 0, PAPERS), -1, 0.1, 0, ROUNDS))


def time_plain_loop(count: int) -> float:
    graph, evidence, bearings = tangle(count, 3 * count, 0, PAPERS)
    return cpu_seconds(partial(relax_plainly, to_networkx(graph, evidence, -1), bearings, 0.1, ROUNDS))


def time_author(count: int) -> float:
    """The author's mood drifts, so that the links are worth using."""
    moods = np.repeat(np.random.default_rng(0).integers(3, size=count // 100), 100)
    return _link_and_relax(moods, author=np.zeros(count, int), time=np.arange(float(count)))


def time_hub(count: int) -> float:
    return _link_and_relax(np.zeros(count, int), retweet_of=np.append(-1, np.zeros(count - 1, int)))


def _link_and_relax(truth: np.ndarray, **columns: np.ndarray) -> float:
    evidence = guessed(truth, 0.02)
    if "retweet_of" in columns:
        evidence.text[:] = evidence.text[0]
    start = time.process_time()
    graph = one_target(bare_tweets(len(truth), **columns))
    Relaxation().fit(graph, evidence).predict_proba(graph, evidence)
    return time.process_time() - start


def pages() -> Iterator[Result]:
    user = User.objects.create(username="graph")
    runs = [invented_run(count, user) for count in (DEMO, MILLION)]
    seconds, megabytes = [apart(time_job, run.pk) for run in runs][-1]
    yield Result("linking, learning, six passes and saving, from 1,000,000 rows", seconds, "s")
    yield at_most("their peak memory", megabytes, "MB", 2048)
    graphs = [(f"/p/{run.project.slug}/graph/", run.changes.latest("pk").item_id) for run in runs]
    with serving("--no-worker") as port:
        visitor = Visitor(port, user)
        for page, template in (("overview", "{}"), ("explanation", "{}items/{}/")):
            # In turns, so that whatever else the machine is doing falls on both.
            visits = [partial(visitor.request, template.format(*graph)) for graph in graphs]
            small, large = 1000 * np.median([[median_seconds(visit, 1) for visit in visits] for _ in range(41)], axis=0)
            yield Result(f"{page} on {DEMO:,} items", float(small), "ms")
            yield Result(f"{page} on {MILLION:,} items", float(large), "ms")
            yield at_most(f"{page}, against the small project", large / small, "x", 1.5)


def invented_run(count: int, user: User) -> Run:
    """Authors with about four tweets each, and so four links an item. The text model is only its probabilities."""
    project = create_project(f"Graph {count}", user)
    target, (author, truth) = project.targets.create(name="Zorp", key="zorp"), loyal_views(count)
    tweets = ((project.pk, str(n), f"Tweet {n} on Zorp", f"author{name}", n) for n, name in enumerate(author.tolist()))
    insert_rows(Tweet, ("project_id", "post_id", "text", "author", "group_key"), tweets)
    labels = np.where(np.arange(count) < min(LABELS, count // 2), np.take(SENTIMENTS, truth), "").tolist()
    ids = list(project.tweets.order_by("pk").values_list("pk", flat=True))
    items = ((project.pk, pk, target.pk, "[]", label, label) for pk, label in zip(ids, labels, strict=True))
    insert_rows(Item, ("project_id", "tweet_id", "target_id", "spans", "final_label", "blind_label"), items)
    refresh_totals(project)
    model = Model.objects.create(project=project, borrowed_from="nowhere", is_visible=True)
    save_bearings(model, {})
    text = Run.objects.create(project=project, model=model, is_visible=True)
    Run.objects.create(project=project, model=model, base=text, is_visible=True)
    return text


def time_job(run_id: int) -> float:
    return run_here(relax_invented, Run.objects.get(pk=run_id).project_id, "", run_id=run_id)["seconds"]


def relax_invented(progress: Progress, *, run_id: int) -> dict[str, Any]:
    run = Run.objects.get(pk=run_id)
    item_ids = np.array(run.project.items.order_by("pk").values_list("pk", flat=True))
    text, start = guessed(loyal_views(len(item_ids))[1]).text, time.perf_counter()
    relax_run(run, item_ids, text, LEARNED, progress)
    return {"seconds": time.perf_counter() - start}
