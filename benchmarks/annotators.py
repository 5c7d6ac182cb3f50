"""Annotators who send what the labelling page sends: alone, or twenty at once while the worker is busy."""

import statistics
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from pathlib import Path
from typing import Any
from uuid import uuid4

import orjson
from django.contrib.auth.models import User
from django.db.models import Count
from django.urls import reverse

from annotate.files.importing import import_files, import_paths
from annotate.judgments import annotator_for
from annotate.labelling.batches import MAX_SIZE, draw_random
from annotate.labelling.exchange import signature
from annotate.models import Project, Role
from annotate.projects.lifecycle import create_project
from benchmarks.measuring import Result, at_most
from benchmarks.server import Visitor
from benchmarks.tweets import SMALL, USUAL, airline_tweets
from jobs import running
from jobs.models import Job

TEAM = 20
ANSWERS_PER_ITEM = 2
# Several times as fast as anyone reads a tweet.
READING_SECONDS = 1.0
TRAINING_LABELS = 2000


class Annotator:
    def __init__(self, port: int, project: Project, name: str) -> None:
        user = User.objects.create_user(f"{name}-{project.pk}")
        project.memberships.create(user=user, role=Role.ANNOTATOR)
        self.visitor, self._path = Visitor(port, user), reverse("label-queue", args=[project.slug])
        self._message = {"signature": signature(project, annotator_for(project, user)), "tab": uuid4().hex}
        self.acknowledged: list[str] = []
        self.seconds: list[float] = []
        self.errors = 0
        first = self._send()
        self._hand, self._guideline = first["hand"], first["guideline"]["id"]

    def answer(self) -> None:
        start, key = time.perf_counter(), uuid4().hex
        action = {"kind": "answer", "key": key, "item": self._hand[0], "label": "positive", "seconds": 1.0}
        known = {"held": self._hand[1:], "guideline": self._guideline, "wants_progress": len(self.seconds) % 20 == 0}
        reply = self._send(actions=[action | {"guideline": self._guideline}], **known)
        if "refused" in reply["results"][0] or not reply["hand"]:
            raise RuntimeError(f"An answer was refused, or no item followed: {reply['results']}")
        self._hand = reply["hand"]
        self.acknowledged.append(key)
        self.seconds.append(time.perf_counter() - start)

    def work_until(self, finished: threading.Event, delay: float) -> None:
        time.sleep(delay)
        while not finished.wait(READING_SECONDS):
            try:
                self.answer()
            except RuntimeError, OSError, HTTPException:
                self.errors += 1

    def _send(self, **message: Any) -> Any:
        headers = {"Content-Type": "application/json", "Accept": "application/json"}
        return orjson.loads(self.visitor.request(self._path, orjson.dumps(self._message | message), headers))


def project_to_label(name: str, tweets: Path, **plan: Any) -> Project:
    """With every item in one batch, as a peer has them in one queue."""
    project = create_project(name)
    import_paths(project, [tweets])
    draw_random(project, MAX_SIZE, seed=0, **plan)
    return project


def during_jobs(port: int, folder: Path) -> Iterator[Result]:
    project = project_to_label("Twenty", airline_tweets(folder, SMALL, labelled=False), answers=ANSWERS_PER_ITEM)
    import_paths(project, [airline_tweets(folder, TRAINING_LABELS, first=SMALL)])
    more = airline_tweets(folder, USUAL, first=SMALL + TRAINING_LABELS, labelled=False)
    source = project.imports.create(file_name=more.name, local_path=str(more), size=more.stat().st_size)
    team = [Annotator(port, project, f"annotator{number}") for number in range(TEAM)]
    finished = threading.Event()
    with ThreadPoolExecutor(TEAM) as pool:
        work = [pool.submit(one.work_until, finished, READING_SECONDS * n / TEAM) for n, one in enumerate(team)]
        try:
            running.start("classify.training.train.train", project.pk, "Training", project_id=project.pk, kind="paper")
            running.start(import_files, project.pk, "Importing", import_ids=[source.pk])
            while Job.objects.unfinished().exists():
                time.sleep(0.5)
        finally:
            finished.set()
    for each in work:
        each.result()
    yield from _outcome(project, team)


def _outcome(project: Project, team: list[Annotator]) -> Iterator[Result]:
    given = project.judgments.filter(source=None)
    stored = Counter(key.hex for key in given.values_list("request_key", flat=True) if key)
    acknowledged = Counter(key for one in team for key in one.acknowledged)
    failed_jobs = Job.objects.filter(project_id=project.pk).exclude(state=Job.State.DONE).count()
    crowded = given.values("item_id").annotate(answers=Count("pk")).filter(answers__gt=ANSWERS_PER_ITEM).count()
    seconds = [each for one in team for each in one.seconds]
    name = f"{TEAM} annotators during an import and a training job"
    yield Result(f"{name}: answers", acknowledged.total(), "answers")
    yield at_most(f"{name}: errors", sum(one.errors for one in team) + failed_jobs, "errors", 0)
    yield at_most(f"{name}: lost", (acknowledged - stored).total(), "answers", 0)
    yield at_most(f"{name}: doubled", (stored - acknowledged).total() + crowded, "answers", 0)
    yield Result(f"{name}: median save", 1000 * statistics.median(seconds), "ms")
    yield Result(f"{name}: 99th percentile", 1000 * statistics.quantiles(seconds, n=100)[-1], "ms")
