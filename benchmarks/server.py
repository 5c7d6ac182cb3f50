"""A real `towards serve` on the benchmark's data folder, and signed-in clients for it."""

import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection

from django.conf import settings
from django.contrib.auth.models import User
from django.test import Client
from django.utils.crypto import get_random_string


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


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
        """GET, or POST where there is a body."""
        self._connection.request("GET" if body is None else "POST", path, body, self._headers | (headers or {}))
        response = self._connection.getresponse()
        content = response.read()
        if response.status >= 400:
            raise RuntimeError(f"{path} answered {response.status}")
        return content
