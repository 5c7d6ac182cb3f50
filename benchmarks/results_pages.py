"""The Results and Errors pages on 14,640 predictions, and on a million with the same labels."""

import time
from collections.abc import Iterator
from functools import partial

from django.contrib.auth.models import User
from django.db import connection, models
from django.urls import reverse

from annotate.corpus.totals import refresh_totals
from annotate.judgments import record_judgment
from annotate.labelling.batches import draw_random
from annotate.models import Item, Project, Role, Tweet
from annotate.projects.lifecycle import get_project
from annotate.sampling import BY_TARGET
from benchmarks.classifying import ingest, tweets
from benchmarks.measuring import Result, at_most, median_seconds, time_command
from benchmarks.server import Visitor, serving
from classify.models import Prediction
from classify.results.stored import count_run
from classify.training.runs import store_totals

SMALL, COPIES, LABELS = 14_640, 69, 1800
NAME = "Results"


def run() -> Iterator[Result]:
    project = classified_project()
    small = timings(project)
    grow(project)
    yield from compared(project, small)


def compared(project: Project, small: dict[str, float]) -> Iterator[Result]:
    start = time.perf_counter()
    count_run(None, run_id=project.runs.visible()[0].pk)
    yield Result(f"storing the arrays of {project.item_count:,} predictions", time.perf_counter() - start, "s")
    for name, seconds in timings(project).items():
        yield Result(f"{name}, {SMALL:,} predictions", 1000 * small[name], "ms")
        yield Result(f"{name}, {project.item_count:,} predictions", 1000 * seconds, "ms")
        yield at_most(f"{name}, large over small", seconds / small[name], "x", 3)


def classified_project() -> Project:
    rows = {row["id"]: row for row in tweets(SMALL)}
    ingest(NAME, (row | {"label": ""} for row in rows.values()))
    project = get_project(NAME)
    project.memberships.create(user=User.objects.create(username="results"), role=Role.OWNER)
    annotator = project.annotators.create(name="crowd")
    batch = draw_random(project, LABELS, stratify_by=BY_TARGET, seed=0)
    for item_id, post_id in batch.entries.values_list("item_id", "item__tweet__post_id"):
        record_judgment(project, item_id, annotator, rows[post_id]["label"])
    time_command("train", NAME)
    time_command("predict", NAME)
    return project


def grow(project: Project) -> None:
    """Copy the tweets, items and predictions in the database, and widen the sample's frame to match."""
    step = max(table.objects.latest("pk").pk for table in (Tweet, Item, Prediction))
    runs = ", ".join(map(str, project.runs.values_list("pk", flat=True)))
    unlabelled = {"final_label": "''", "final_source": "''", "blind_label": "''", "answer_count": "0"}

    def copy(table: type[models.Model], where: str, shift: int, **changed: str) -> None:
        columns = [str(field.column) for field in table._meta.concrete_fields]
        changed |= {column: f"{column} + {shift}" for column in ("id", "tweet_id", "item_id", "group_key")}
        values, name = ", ".join(changed.get(column, column) for column in columns), table._meta.db_table
        with connection.cursor() as cursor:
            cursor.execute(
                f"INSERT INTO {name} ({', '.join(columns)}) SELECT {values} FROM {name} WHERE id <= {step} AND {where}"
            )

    for shift in range(step, COPIES * step, step):
        copy(Tweet, f"+project_id = {project.pk}", shift, post_id=f"'copy' || (id + {shift})")
        copy(Item, f"+project_id = {project.pk}", shift, **unlabelled)
        copy(Prediction, f"+run_id IN ({runs})", shift)
    refresh_totals(project)
    last = project.items.latest("pk").pk
    for each in project.runs.all():
        store_totals(each)
    project.runs.update(last_item_id=last)
    frame = project.batches.get().frame or {}
    widened = {"last_item_id": last, "sizes": {stratum: size * COPIES for stratum, size in frame["sizes"].items()}}
    project.batches.update(frame=frame | widened)


def timings(project: Project) -> dict[str, float]:
    target = f"?target={project.targets.order_by('-item_count')[0].pk}"
    pages = {
        "Results": ("results", ""),
        "one target by day": ("results-target", target),
        "its typical tweets": ("results-typical", target),
        "its negative tweets": ("results-tweets", f"{target}&label=negative"),
        "Errors": ("errors", ""),
    }
    found = {}
    with serving("--no-worker") as port:
        visitor = Visitor(port, project.memberships.latest("pk").user)
        visitor.request(reverse("corpus", args=[project.slug]))
        for name, (view, query) in pages.items():
            path = reverse(view, args=[project.slug]) + query
            found[f"{name}, first visit"] = median_seconds(partial(visitor.request, path), 1)
            found[name] = median_seconds(partial(visitor.request, path), 15)
    return found
