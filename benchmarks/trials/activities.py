"""The jobs that faults fall on. Each is done once undisturbed, and must give the same outcome ever after."""

import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import Count

from annotate.files.importing import import_paths
from annotate.files.starting import start_import
from annotate.files.uploads import store_upload
from annotate.models import Project, TweetWords
from annotate.projects.lifecycle import create_project
from annotate.storage import delete_folder, project_path
from benchmarks.measuring import Result, at_least, at_most
from benchmarks.trials.site import Site, comes_true
from classify.models import PROBABILITIES, Model, Run
from graph.starting import start_classifying
from jobs import running
from jobs.models import Job
from towards.demo.loading import POSTS

LABELLED = 300


def write_posts(folder: Path, count: int, labelled: int) -> Path:
    """The demo's posts over and over, each time with a number that makes them new."""
    posts = [json.loads(line) for line in POSTS.read_text(encoding="utf-8").splitlines()]
    items = [(post, *answer) for post in posts for answer in post["labels"].items()]
    with (path := folder / f"posts-{count}-{labelled}.jsonl").open("w") as file:
        for number in range(count):
            post, target, label = items[number % len(items)]
            row = {"id": str(number), "text": f"{post['text']} {number}", "author": post["author"], "target": target}
            print(json.dumps(row | {"label": label if number < labelled else None}), file=file)
    return path


def project_of(site: Site, name: str, count: int, labelled: int = 0) -> Project:
    import_paths(project := create_project(name), [write_posts(site.folder, count, labelled)])
    project.refresh_from_db()
    return project


def drop_caches(project: Project) -> None:
    delete_folder(project_path(project.pk, "parses"))
    for model in project.models.all():
        delete_folder(f"{model.folder}/answers")


class Activity:
    name: str
    project: Project

    def __init__(self) -> None:
        """A subclass prepares its project first."""
        self.unfinished = self.failed = self.wrong = self.half_shown = self.jobs = 0
        began = time.monotonic()
        self.job = self.start()
        if not comes_true(self.has_ended) or self.job.state != Job.State.DONE:
            raise SystemExit(f"The undisturbed {self.name} did not succeed. {self.job.error}")
        self.seconds, self._expected = time.monotonic() - began, self.outcome()

    def start(self) -> Job:
        raise NotImplementedError

    def outcome(self) -> object:
        raise NotImplementedError

    def is_half_shown(self) -> bool:
        return False

    def begin(self) -> None:
        self.job = self.start()

    def has_ended(self) -> bool:
        self.half_shown += self.is_half_shown()
        self.job.refresh_from_db()
        return self.job.is_finished

    def has_begun(self) -> bool:
        return self.has_ended() or (self.job.state == Job.State.RUNNING and not self.job.is_silent)

    def judge(self) -> None:
        self.jobs += 1
        if not comes_true(self.has_ended):
            self.unfinished += 1
        elif self.job.state != Job.State.DONE:
            self.failed += 1
        else:
            self.wrong += self.outcome() != self._expected


class Importing(Activity):
    name = "import"

    def __init__(self, site: Site) -> None:
        self.content = write_posts(site.folder, count := 6000 if site.is_quick else 20_000, count // 2).read_bytes()
        super().__init__()

    def start(self) -> Job:
        self.project = create_project(f"Import {Project.objects.count()}")
        return start_import(store_upload(self.project, SimpleUploadedFile("posts.jsonl", self.content)), [], "")

    def outcome(self) -> object:
        project = Project.objects.get(pk=self.project.pk)
        tables: list[Any] = [project.tweets, project.items, project.judgments, project.imports]
        searchable = TweetWords.objects.filter(tweet__project=project).count()
        return [table.count() for table in tables], searchable, project.item_count, self.job.result


class Training(Activity):
    name = "training"

    def __init__(self, site: Site) -> None:
        self.project = project_of(site, "Training", LABELLED, LABELLED)
        super().__init__()

    def start(self) -> Job:
        drop_caches(self.project)
        self.before, pk = self.project.models.count(), self.project.pk
        return running.start("classify.training.train.train", pk, "Training", project_id=pk, kind="paper")

    def outcome(self) -> object:
        newest = self.project.models.visible()[0]
        answers = list(newest.held_out.order_by("item_id").values_list(*PROBABILITIES))
        return self.project.models.count() - self.before, newest.scores, answers

    def is_half_shown(self) -> bool:
        sizes = self.project.models.visible().annotate(size=Count("held_out")).values_list("size", flat=True)
        return len(set(sizes)) > 1


class Classifying(Activity):
    name = "classification"

    def __init__(self, model: Model, project: Project) -> None:
        self.project, self.model = project, model
        super().__init__()

    def start(self) -> Job:
        drop_caches(self.project)
        self.before = self.project.runs.visible().values_list("number", flat=True).first() or 0
        return start_classifying(self.project, self.model)

    def outcome(self) -> object:
        newest, drafts = self.project.runs.visible()[0], self.project.runs.filter(is_visible=False).count()
        rows = newest.predictions.order_by("item_id").values_list("item_id", "text_label", "label", *PROBABILITIES)
        return newest.number - self.before, drafts, list(rows), self.job.result

    def is_half_shown(self) -> bool:
        """The newest must be a relaxed run, with every item."""
        newest = Run.objects.filter(pk__in=self.project.runs.visible().values("pk")[:1])
        shown = newest.annotate(size=Count("predictions")).values_list("base", "size")
        return any(base is None or size != self.project.item_count for base, size in shown)


def activities(site: Site) -> Iterator[Activity]:
    yield Importing(site)
    if not site.is_quick:
        yield (training := Training(site))
        yield Classifying(training.project.models.visible()[0], project_of(site, "Classifying", 3000, LABELLED))


def job_results(site: Site, trial: str, done: list[Activity]) -> Iterator[Result]:
    yield at_least(f"{trial}, jobs disturbed", sum(each.jobs for each in done), "jobs", len(done))
    yield at_most(f"{trial}, jobs that never ended", sum(each.unfinished for each in done), "jobs", 0)
    yield at_most(f"{trial}, jobs that failed", sum(each.failed for each in done), "jobs", 0)
    yield at_most(f"{trial}, outcomes unlike the undisturbed one", sum(each.wrong for each in done), "jobs", 0)
    yield at_most(f"{trial}, half-finished runs or models seen", sum(each.half_shown for each in done), "times", 0)
    yield at_most(f"{trial}, tracebacks in the logs", site.log.read_text().count("Traceback"), "tracebacks", 0)
