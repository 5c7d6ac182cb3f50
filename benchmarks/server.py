"""A real `towards serve` on the benchmark's data folder, and signed-in clients for it."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection

from django.conf import settings
from django.contrib.auth.models import User
from django.test import Client
from django.utils.crypto import get_random_string

from benchmarks.measuring import free_port


@contextmanager
def serving(*options: str) -> Iterator[int]:
    """Yields the port on 127.0.0.1."""
    port = free_port()
    command = [sys.executable, "-m", "towards", "serve", "--port", str(port), *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            if not any("is running" in line for line in server.stdout or ()):
                raise SystemExit("The server did not start.")
            yield port
        finally:
            server.terminate()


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

    def request(self, path: str, body: bytes | None = None, headers: dict[str, str] | None = None) -> bytes:
        status, content = self.send(path, body, headers)
        if status >= 400:
            raise RuntimeError(f"{path} answered {status}")
        return content

    def send(self, path: str, body: bytes | None = None, headers: dict[str, str] | None = None) -> tuple[int, bytes]:
        """GET, or POST where there is a body. After a failure, the next call connects afresh."""
        try:
            self._connection.request("GET" if body is None else "POST", path, body, self._headers | (headers or {}))
            response = self._connection.getresponse()
            return response.status, response.read()
        except BaseException:
            self._connection.close()
            raise
