"""Annotators who, like the labelling page, send an answer again until the server acknowledges it."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException
from typing import Any
from uuid import uuid4

import orjson
from django.contrib.auth.models import User
from django.db.models import Count
from django.urls import reverse

from annotate.judgments import annotator_for
from annotate.labelling.batches import draw_random
from annotate.labelling.exchange import signature
from annotate.labels import SENTIMENTS
from annotate.models import Project, Role
from benchmarks.measuring import Result, at_least, at_most
from benchmarks.server import Visitor
from benchmarks.trials.activities import project_of
from benchmarks.trials.site import Site

ANSWERS_PER_ITEM = 2
RETRY_SECONDS = 0.2


def member(site: Site, project: Project, role: Role) -> tuple[User, Visitor]:
    user = User.objects.create_user(uuid4().hex)
    project.memberships.create(user=user, role=role)
    return user, Visitor(site.ports["web"], user)


class Labeller:
    def __init__(self, site: Site, project: Project) -> None:
        user, self._visitor = member(site, project, Role.ANNOTATOR)
        self._path = reverse("label-queue", args=[project.slug])
        self._message = {"signature": signature(project, annotator_for(project, user)), "tab": uuid4().hex}
        self.acknowledged: set[tuple[str, int, str]] = set()
        self.statuses: Counter[int] = Counter()  # 0 stands for no reply.
        self.refused = 0

    def work(self, team: Team) -> None:
        hand: list[int] = []
        unsent: list[dict[str, Any]] = []
        while unsent or not team.is_over.wait(team.pause if hand else RETRY_SECONDS):
            if hand and not unsent:
                item = hand.pop(0)
                unsent = [{"kind": "answer", "key": uuid4().hex, "item": item, "label": SENTIMENTS[item % 3]}]
            if (reply := self._send(actions=unsent, held=hand)) is None:
                if team.is_abandoned.wait(RETRY_SECONDS):
                    return
                continue
            for action, result in zip(unsent, reply["results"], strict=True):
                self.refused += "refused" in result
                self.acknowledged.add((action["key"], action["item"], action["label"]))
            hand, unsent = reply["hand"], []

    def _send(self, **message: Any) -> Any:
        headers = {"Content-Type": "application/json", "Accept": "application/json"}
        try:
            status, content = self._visitor.send(self._path, orjson.dumps(self._message | message), headers)
        except OSError, HTTPException:
            status, content = 0, b""
        self.statuses[status] += 1
        return orjson.loads(content) if status == 200 else None


class Team:
    def __init__(self, site: Site, size: int, items: int, pause: float) -> None:
        self.project, self.pause = project_of(site, "Labelling", items), pause
        draw_random(self.project, items, seed=0, answers=ANSWERS_PER_ITEM)
        self.labellers = [Labeller(site, self.project) for _ in range(size)]
        self.is_over, self.is_abandoned = threading.Event(), threading.Event()

    @contextmanager
    def at_work(self) -> Iterator[None]:
        threads = [threading.Thread(target=each.work, args=[self], daemon=True) for each in self.labellers]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            self.is_over.set()
            for thread in threads:
                thread.join(30)
            self.is_abandoned.set()

    def answered(self) -> int:
        return sum(len(each.acknowledged) for each in self.labellers)

    def results(self, trial: str, *expected_statuses: int) -> Iterator[Result]:
        rows = self.project.judgments.values_list("request_key", "item", "label")
        stored = Counter((key and key.hex, item, label) for key, item, label in rows)
        acknowledged = Counter[Any](answer for each in self.labellers for answer in each.acknowledged)
        crowded = self.project.judgments.values("item").annotate(given=Count("pk")).filter(given__gt=ANSWERS_PER_ITEM)
        statuses = sum((each.statuses for each in self.labellers), Counter[int]())
        errors = sum(count for status, count in statuses.items() if status not in (200, *expected_statuses))
        yield at_least(f"{trial}, answers acknowledged", acknowledged.total(), "answers", 1)
        yield at_most(f"{trial}, answers lost", (acknowledged - stored).total(), "answers", 0)
        yield at_most(f"{trial}, answers doubled", (stored - acknowledged).total(), "answers", 0)
        yield at_most(f"{trial}, items over-assigned", crowded.count(), "items", 0)
        yield at_most(f"{trial}, errors in labelling", errors + sum(one.refused for one in self.labellers), "errors", 0)
