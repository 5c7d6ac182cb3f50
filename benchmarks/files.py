"""Import and export: by command and by page, beside Label Studio where it is installed, and at a million tweets."""

import csv
import io
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from django.contrib.auth.models import User
from django.urls import reverse

from annotate.models import Import
from annotate.projects.lifecycle import create_project
from benchmarks import label_studio
from benchmarks.measuring import Result, at_least, at_most, median_seconds, time_command
from benchmarks.peers import installed
from benchmarks.server import FORM, Visitor, file_upload, serving
from benchmarks.tweets import TARGETS, USUAL, airline_tweets

LARGE = 1_000_000


def run() -> Iterator[Result]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        # Commands first, since a child's peak memory is never less than its parent's has been.
        yield from by_command(folder)
        yield from beside_label_studio(folder)


def beside_label_studio(folder: Path) -> Iterator[Result]:
    path = airline_tweets(folder, USUAL)
    ours = _through_pages(path)
    for action, seconds in ours.items():
        yield Result(f"{action} {USUAL:,} tweets by page", seconds, "s")
    for peer, executable, measure in installed({"Label Studio": _label_studio}):
        theirs = measure(executable, path)
        for action, target in (("import", 3), ("export", 50)):
            yield Result(f"{action} {USUAL:,} tweets in {peer}", theirs[action], "s")
            yield at_least(f"{action}, times as fast as {peer}", theirs[action] / ours[action], "x", target)


def _label_studio(executable: str, path: Path) -> dict[str, float]:
    with label_studio.running(executable) as peer:
        project = peer.create_project()
        export = f"projects/{project}/export?exportType=CSV&download_all_tasks=true"
        return {
            "import": _seconds(lambda: _expect(peer.import_file(project, path), USUAL)),
            "export": _download_seconds(lambda: peer.request(export)),
        }


def _through_pages(path: Path) -> dict[str, float]:
    """From the upload's first byte, through the preview and the worker's job, to the receipt."""
    owner = User.objects.create_user("files-benchmark")
    project = create_project("Files by page", owner)
    with serving() as port:
        visitor = Visitor(port, owner)

        def import_file(file: Path) -> None:
            visitor.request(reverse("import", args=[project.slug]), *file_upload(file))
            source = project.imports.latest("pk")
            page = reverse("one-import", args=[project.slug, source.pk])
            visitor.request(page)
            form = urlencode({"start": "", "targets": "\n".join(TARGETS)}).encode()
            visitor.request(page, form, FORM)
            deadline = time.monotonic() + 600
            while not project.imports.filter(pk=source.pk, state=Import.State.DONE) and time.monotonic() < deadline:
                time.sleep(0.05)
            visitor.request(page)

        # One row first, so that the worker's start is not timed, as Label Studio's is not.
        import_file(airline_tweets(path.parent, 1))
        export = reverse("export-file", args=[project.slug, "tweets", "csv"])
        return {
            "import": _seconds(lambda: import_file(path)),
            "export": _download_seconds(lambda: visitor.request(export)),
        }


def by_command(folder: Path) -> Iterator[Result]:
    per_row: dict[str, list[float]] = {}
    for count in (USUAL, LARGE):
        project, path = f"Files {count}", airline_tweets(folder, count)
        commands = {"import": ["ingest", project, str(path), *(f"--target={target}" for target in TARGETS)]}
        for format in ("csv", "jsonl", "xlsx") if count == USUAL else ("csv", "jsonl"):
            commands[f"export {format} of"] = ["export", project, "tweets", "--format", format]
        for action, arguments in commands.items():
            before = _children_cpu_seconds()
            seconds, megabytes = time_command(*arguments)
            cpu_seconds = _children_cpu_seconds() - before
            per_row.setdefault(action, []).append(cpu_seconds / count)
            yield Result(f"{action} {count:,} tweets by command", seconds, "s")
            yield Result(f"{action} {count:,} tweets by command, processor time", cpu_seconds, "s")
            if count == LARGE:
                yield at_most(f"{action} {count:,} tweets, peak memory", megabytes, "MB", 300)
                growth = per_row[action][1] / per_row[action][0]
                yield at_most(f"{action} {count:,} tweets, processor time per row against {USUAL:,}", growth, "x", 1.5)


def _children_cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _seconds(action: Callable[[], object]) -> float:
    return median_seconds(action, repeats=1)


def _download_seconds(download: Callable[[], bytes]) -> float:
    start = time.perf_counter()
    content = download()
    seconds = time.perf_counter() - start
    _expect(sum(1 for _ in csv.DictReader(io.StringIO(content.decode(), newline=""))), USUAL)
    return seconds


def _expect(found: int, expected: int) -> None:
    if found != expected:
        raise SystemExit(f"The benchmark expected {expected} and found {found}.")
