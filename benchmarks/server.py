"""A real `towards serve` on the benchmark's data folder, and signed-in clients for it."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

import psutil
from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, Client, encode_multipart
from django.utils.crypto import get_random_string

from benchmarks.measuring import free_port

FORM = {"Content-Type": "application/x-www-form-urlencoded"}


@contextmanager
def serving(*options: str, port: int = 0, **variables: str) -> Iterator[int]:
    """Yields the port on 127.0.0.1."""
    port = port or free_port()
    command = [sys.executable, "-m", "towards", "serve", "--port", str(port), *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | variables) as server:
        try:
            if not any("is running" in line for line in server.stdout or ()):
                raise SystemExit("The server did not start.")
            yield port
        finally:
            server.terminate()


def megabytes(port: int) -> float:
    """The resident memory of our child that listens on this port, with all its children."""
    for child in psutil.Process().children():
        total, listens = 0, False
        for process in (child, *child.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += process.memory_info().rss
                listens = listens or any(each.laddr.port == port for each in process.net_connections("tcp"))
        if listens:
            return total / 2**20
    raise SystemExit(f"No server of this benchmark listens on port {port}.")


def file_upload(path: Path) -> tuple[bytes, dict[str, str]]:
    """The body and headers of a form that sends this file."""
    body = encode_multipart(BOUNDARY, {"file": SimpleUploadedFile(path.name, path.read_bytes())})
    return body, {"Content-Type": MULTIPART_CONTENT}


class Visitor:
    """One signed-in user on one kept-alive connection."""

    def __init__(self, port: int, user: User) -> None:
        client = Client()
        client.force_login(user)
        csrf_token = get_random_string(32)
        self.cookies = {
            settings.SESSION_COOKIE_NAME: client.cookies[settings.SESSION_COOKIE_NAME].value,
            settings.CSRF_COOKIE_NAME: csrf_token,
        }
        self._headers = {"Cookie": "; ".join(map("=".join, self.cookies.items())), "X-CSRFToken": csrf_token}
        self._connection = HTTPConnection("127.0.0.1", port)

    def request(
        self, path: str, body: bytes | None = None, headers: dict[str, str] | None = None, method: str = ""
    ) -> bytes:
        status, content = self.send(path, body, headers, method)
        if status >= 400:
            raise RuntimeError(f"{path} answered {status}: {content[:200]!r}")
        return content

    def send(
        self, path: str, body: bytes | None = None, headers: dict[str, str] | None = None, method: str = ""
    ) -> tuple[int, bytes]:
        """By default GET, or POST where there is a body. After a failure, the next call connects afresh."""
        try:
            method = method or ("GET" if body is None else "POST")
            self._connection.request(method, path, body, self._headers | (headers or {}))
            response = self._connection.getresponse()
            return response.status, response.read()
        except BaseException:
            self.disconnect()
            raise

    def disconnect(self) -> None:
        """Call after a long wait, since the server drops a connection that is idle."""
        self._connection.close()
