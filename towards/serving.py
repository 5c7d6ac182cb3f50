"""Run the web server and keep a worker alive beside it."""

import logging
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler, WSGIRequest
from waitress import create_server

from jobs.errors import UserError
from jobs.process import start_module

LOOPBACK = ("127.0.0.1", "localhost", "::1")
WEB_THREADS = 8
MAX_REQUEST_BYTES = 20 * 1024**3
RESTART_AFTER_SECONDS = 1
SECONDS_TO_STOP = 3

logger = logging.getLogger(__name__)


class Utf8Request(WSGIRequest):
    """Ignores the charset that a client claims. Some codecs fail before any handler, and some make lone surrogates."""

    encoding = property(lambda request: None, lambda request, claimed: None)


class Application(WSGIHandler):
    request_class = Utf8Request


def web_server(host: str, port: int) -> Any:
    """Bound to its port, and ready to `run()`."""
    behind_proxy: dict[str, Any] = {"url_scheme": "https"} if settings.IS_BEHIND_TLS else {}
    if behind_proxy and host in LOOPBACK:  # Only the proxy can connect, so it may say who the visitor is.
        behind_proxy |= {"trusted_proxy": "*", "trusted_proxy_headers": "x-forwarded-for"}
    try:
        return create_server(
            Application(),
            host=host,
            port=port,
            threads=WEB_THREADS,
            connection_limit=500,
            max_request_body_size=MAX_REQUEST_BYTES,
            ident="Towards",
            **behind_proxy,
        )
    except (OSError, ValueError, OverflowError) as error:
        raise UserError(f"Cannot listen on {host}:{port} ({error}). Choose another --port or --host.") from error


@contextmanager
def supervised_worker() -> Iterator[None]:
    leaving = threading.Event()

    def start() -> subprocess.Popen[bytes]:
        # In a group of its own, so that Ctrl-C reaches this process alone and the worker is stopped just once.
        return start_module("towards", "worker", "--supervised", stdin=subprocess.PIPE, process_group=0)

    def supervise() -> None:
        worker = start()
        while not leaving.wait(RESTART_AFTER_SECONDS):
            if worker.poll() is not None:
                logger.warning("The worker stopped with status %s. Starting another.", worker.returncode)
                worker = start()
        with suppress(subprocess.TimeoutExpired):
            worker.communicate(timeout=SECONDS_TO_STOP + 1)  # Closes its stdin.
        worker.kill()

    supervisor = threading.Thread(target=supervise, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        leaving.set()
        supervisor.join()
