"""Potato, as a peer to time against: on 127.0.0.1, in a scratch folder, and set up to be as quick as it can.

Install `potato-annotation` in a virtual environment of its own, and put `potato` on PATH or its path in POTATO.
"""

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from http.cookiejar import CookieJar
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from benchmarks.peers import peer_process
from benchmarks.server import free_port

TWEET = "#main-content #text-content"
SHOWN_ID = re.compile(r'id="instance_id"[^>]* value="([^"]+)"')
SETTINGS = {
    "annotation_task_name": "Benchmark",
    "task_dir": ".",
    "output_annotation_dir": "answers",
    "data_files": ["tweets.csv"],
    "item_properties": {"id_key": "id", "text_key": "text"},
    "require_password": False,
    # Without a quota it hands the first annotator every item, which takes many minutes.
    "max_annotations_per_user": 400,
    # One key answers and moves on, without the usual pause.
    "review_mode": {"enabled": True, "delay_ms": 0},
    "annotation_schemes": [
        {
            "annotation_type": "radio",
            "name": "sentiment",
            "description": "Sentiment",
            "labels": ["positive", "neutral", "negative"],
            "sequential_key_binding": True,
        }
    ],
}


class Annotator:
    """Sends what Potato's page sends."""

    def __init__(self, port: int) -> None:
        self.address, self._jar = f"http://127.0.0.1:{port}", CookieJar()
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self._jar))
        self._opener.open(f"{self.address}/auth", b"email=annotator").close()
        self._shown = self._load()

    @property
    def cookies(self) -> dict[str, str]:
        return {cookie.name: cookie.value or "" for cookie in self._jar}

    def answer(self) -> None:
        answered = self._shown
        saved = self._post("/updateinstance", {"instance_id": answered, "annotations": {"sentiment:positive": "on"}})
        self._post("/annotate", {"instance_id": answered, "action": "next_instance"})
        self._shown = self._load()
        if saved.get("status") != "success" or self._shown == answered:
            raise SystemExit(f"Potato did not save an answer and move on: {saved}")

    def _post(self, path: str, value: dict[str, Any]) -> Any:
        headers = {"Content-Type": "application/json", "X-Potato-Navigation": "1"}
        with self._opener.open(Request(self.address + path, json.dumps(value).encode(), headers)) as response:
            return json.load(response)

    def _load(self) -> str:
        with self._opener.open(f"{self.address}/annotate") as response:
            return str(SHOWN_ID.findall(response.read().decode())[0])


@contextmanager
def running(executable: str, tweets: Path) -> Iterator[int]:
    """Yields the port."""
    port = free_port()
    with TemporaryDirectory() as folder:
        shutil.copy(tweets, Path(folder, "tweets.csv"))
        Path(folder, "config.yaml").write_text(json.dumps(SETTINGS | {"host": "127.0.0.1"}))
        with peer_process([executable, "start", "config.yaml", "-p", str(port), "--host", "127.0.0.1"], folder, port):
            yield port
