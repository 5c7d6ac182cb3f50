"""Every API operation that changes something, and every job, on a copy of a finished study.

The pages' forms call the same functions. A job is timed from its request until the worker has finished it.
"""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlencode

import orjson
from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection
from django.urls import reverse

from annotate.files.erasing import tweets_to_erase
from annotate.models import Project, Role
from benchmarks.measuring import Result, free_port
from benchmarks.server import FORM, Visitor, file_upload, megabytes, serving
from benchmarks.tweets import USUAL, airline_tweets
from towards.api.tokens import make_token

CHECKPOINT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
NEW_TWEETS = 1000
JSON = {"Content-Type": "application/json"}


class Caller:
    """Calls operations by their names in the schema, and keeps what each took."""

    def __init__(self, visitor: Visitor, token: str, project: Project, port: int, folder: Path) -> None:
        self.visitor, self.project, self.port, self.folder = visitor, project, port, folder
        self.headers = {"Authorization": f"Bearer {token}"}
        paths = orjson.loads(visitor.request("/api/schema/", headers={"Accept": "application/json"}))["paths"]
        self.operations = {
            each["operationId"]: (method.upper(), path) for path in paths for method, each in paths[path].items()
        }
        self.untimed = {name for name, (method, _) in self.operations.items() if method != "GET"}
        self.results: list[Result] = []

    def __call__(self, name: str, body: Path | dict[str, Any] | None = None, query: Any = (), **ids: Any) -> Any:
        method, route = self.operations[name]
        path = f"{route.format_map({'slug': self.project.slug} | ids)}?{urlencode(query)}"
        if method == "GET":
            return self.visitor.request(path, headers=self.headers)
        content, headers = file_upload(body) if isinstance(body, Path) else (orjson.dumps(body or {}), JSON)
        self.untimed.discard(name)
        return orjson.loads(self._timed(name, path, content, headers | self.headers, method) or b"null")

    def form(self, name: str, **fields: str) -> None:
        self._timed(name, reverse(name, args=[self.project.slug]), urlencode(fields).encode(), FORM, "POST")

    def _timed(self, name: str, *request: Any) -> bytes:
        title, before = f"{name}, {self.project.tweet_count:,} tweets", len(self._jobs())
        start, peak = time.perf_counter(), 0.0
        reply = self.visitor.request(*request)
        self.results.append(Result(title, 1000 * (time.perf_counter() - start), "ms"))
        while any(finished is None for finished, _ in self._jobs()):
            peak = max(peak, megabytes(self.port))
            time.sleep(0.1)
        if errors := [error for _, error in self._jobs()[before:] if error]:
            raise SystemExit(f"{title}: {errors[0]}")
        if peak:
            self.visitor.disconnect()
            self.results.append(Result(f"{title}, its job", time.perf_counter() - start, "s"))
            self.results.append(Result(f"{title}, peak memory of all processes", peak, "MB"))
        return reply

    def _jobs(self) -> list[tuple[str | None, str]]:
        """From the copy's database, since a deleted project's job has no address."""
        with closing(sqlite3.connect(self.folder / settings.DATABASES["default"]["NAME"].name)) as database:
            return database.execute("SELECT finished_at, error FROM jobs_job ORDER BY id").fetchall()


def changes(project: Project, owner: User) -> Iterator[Result]:
    colleague = User.objects.get_or_create(username="colleague")[0]
    member = project.memberships.get_or_create(user=colleague, defaults={"role": Role.ANNOTATOR})[0]
    token = make_token(owner, "benchmark")[1]
    with TemporaryDirectory() as name:
        visitor, folder = Visitor(port := free_port(), owner), Path(name, "data")
        connection.close()
        shutil.copytree(settings.DATA_FOLDER, folder)
        with serving(port=port, TOWARDS_DATA=str(folder)):
            call = Caller(visitor, token, project, port, folder)
            _people(call, member.pk)
            _labelling(call)
            if project.tweet_count <= USUAL:
                _models(call)
            _corpus(call)
    if call.untimed and project.tweet_count <= USUAL:
        raise SystemExit(f"Add these operations to {__name__}: {', '.join(sorted(call.untimed))}.")
    yield from call.results


def _people(call: Caller, member: int) -> None:
    call("start_project", {"name": "Another"})
    call("withdraw_invitation", invitation_id=call("invite", {"role": "annotator"})["id"])
    call("change_role", {"role": "adjudicator"}, membership_id=member)
    call("remove_member", membership_id=member)


def _labelling(call: Caller) -> None:
    version = orjson.loads(call("get_guidelines"))["version"]
    call("revise_guidelines", {"text": "Label what is said of the airline.", "based_on": version})
    call("delete_batch", batch_id=call("draw_batch", {"size": 1000})["id"])
    call("batch_search", {"name": "Found", "search": {"q": "flight"}, "size": 1000})
    items = list(call.project.items.filter(answer_count=0).values_list("pk", flat=True)[:1000])
    call("change_batch", {"answers": 2}, batch_id=call("batch_items", {"name": "Chosen", "items": items})["id"])
    first, second, *_ = (card["item"] for card in call("deal_items")["cards"])
    call("withdraw_answer", judgment_id=call("answer_item", {"item": first, "label": "neutral"})["judgment"]["id"])
    call("skip_item", item_id=second)
    call("retry_skipped")
    disputed = call.project.items.filter(disagreement__gt=0).earliest("pk").pk
    call("decide_item", {"item": disputed, "label": "neutral"})
    call("make_gold", {"label": "neutral"}, item_id=disputed)
    call("remove_gold", item_id=disputed)
    call("change_project", {"final_label_rule": Project.Rule.values[-1]})


def _models(call: Caller) -> None:
    first = call.project.models.visible()[0].pk
    call("classify_texts", {"texts": [{"text": "United lost my bag", "target": "United"}]}, model_id=first)
    call.form("draw-learning-curve")
    call.form("results-find", typed="luggage")
    call("pick_batch")
    call("train_word_model")
    call("find_words")
    call("delete_word_model")
    call("train_model", {"kind": "paper", "seed": 1})
    call("start_run")
    (file := call.folder / "model.zip").write_bytes(call("download_model", model_id=first))
    call("upload_model", file)
    # With no labels, since scoring it takes as long as the checkpoint does to read them.
    call("add_checkpoint", {"checkpoint": CHECKPOINT}, slug="another")
    call("compare_models")
    call("delete_model", model_id=first)


def _corpus(call: Caller) -> None:
    file = airline_tweets(call.folder, NEW_TWEETS, first=2 * USUAL, labelled=False)
    source = call("upload_file", file)["id"]
    call("correct_import", {"columns": {"author": "meta"}}, import_id=source)
    call("cancel_job", job_id=call("start_import", import_id=source)["id"])
    call("undo_import", import_id=source)
    target = call("declare_target", {"name": "luggage"})["target"]["id"]
    call("change_target", {"aliases": ["bag", "bags"]}, target_id=target)
    call("delete_target", target_id=target)
    last = call.project.tweets.filter(is_retweet=False).latest("pk")
    call("erase_tweets", {"ids": [last.post_id], "confirmed": len(tweets_to_erase(call.project, last.post_id, ""))})
    call("delete_project", query={"name": call.project.name})
