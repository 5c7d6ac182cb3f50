"""Label Studio, as a peer to time against: on 127.0.0.1, in a scratch folder, and reporting to nobody.

Install it in a virtual environment of its own, and put `label-studio` on PATH or its path in LABEL_STUDIO.
"""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.peers import peer_process
from benchmarks.server import file_upload, free_port

QUIET = {"SENTRY_DSN": "", "FRONTEND_SENTRY_DSN": "", "COLLECT_ANALYTICS": "false", "LATEST_VERSION_CHECK": "false"}
INTERFACE = """<View><Text name="text" value="$text"/><Choices name="sentiment" toName="text">
<Choice value="positive"/><Choice value="neutral"/><Choice value="negative"/></Choices></View>"""


class LabelStudio:
    def __init__(self, port: int, token: str) -> None:
        self.port, self._token = port, token

    def request(self, path: str, body: bytes | None = None, headers: dict[str, str] | None = None) -> bytes:
        """GET under /api/, or POST where there is a body."""
        connection = HTTPConnection("127.0.0.1", self.port)
        try:
            headers = {"Authorization": f"Token {self._token}"} | (headers or {})
            connection.request("GET" if body is None else "POST", f"/api/{path}", body, headers)
            response = connection.getresponse()
            content = response.read()
        finally:
            connection.close()
        if response.status >= 400:
            raise RuntimeError(f"Label Studio answered {path} with {response.status}: {content[:300]!r}")
        return content

    def post(self, path: str, value: dict[str, Any]) -> Any:
        return json.loads(self.request(path, json.dumps(value).encode(), {"Content-Type": "application/json"}))

    def create_project(self) -> int:
        return int(self.post("projects/", {"title": "Benchmark", "label_config": INTERFACE})["id"])

    def import_file(self, project: int, path: Path) -> int:
        """Returns how many tasks it made."""
        return int(json.loads(self.request(f"projects/{project}/import", *file_upload(path)))["task_count"])


class Annotator:
    def __init__(self, peer: LabelStudio, project: int) -> None:
        self._peer, self._project = peer, project
        self._task = self._next()

    def answer(self) -> None:
        choice = {"from_name": "sentiment", "to_name": "text", "type": "choices", "value": {"choices": ["positive"]}}
        self._peer.post(f"tasks/{self._task}/annotations/", {"result": [choice]})
        self._task = self._next()

    def _next(self) -> int:
        return int(json.loads(self._peer.request(f"projects/{self._project}/next/"))["id"])


@contextmanager
def running(executable: str) -> Iterator[LabelStudio]:
    port, token = free_port(), secrets.token_hex(20)
    with TemporaryDirectory() as folder:
        command = [executable, "start", "--no-browser", "--data-dir", folder, "--internal-host", "127.0.0.1"]
        command += ["--port", str(port), "--username", "benchmark@example.org", "--password", secrets.token_hex(12)]
        command += ["--user-token", token, "--enable-legacy-api-token"]
        with peer_process(command, folder, port, LABEL_STUDIO_BASE_DATA_DIR=folder, **QUIET):
            yield LabelStudio(port, token)
