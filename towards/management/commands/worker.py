import argparse
import os
import signal
import sys
import threading
from typing import Any

from django.core.management.base import CommandParser

from annotate.commands import PlainCommand
from jobs import worker


class Command(PlainCommand):
    help = "Run one more worker, which takes imports, training and classification off the queue."

    def add_arguments(self, parser: CommandParser) -> None:
        # For `serve`, whose end of the pipe closes however it dies.
        parser.add_argument("--until-stdin-closes", action="store_true", help=argparse.SUPPRESS)

    def handle(self, *, until_stdin_closes: bool, **options: Any) -> None:
        from towards.celery import app

        if until_stdin_closes:
            threading.Thread(target=leave_with_parent, daemon=True).start()
        # Celery warns root about pickled messages, which this app neither sends nor accepts.
        os.environ["C_FORCE_ROOT"] = "true"
        os.environ["CELERY_SKIP_CHECKS"] = "true"
        app.worker_main(["--quiet", "worker", "--without-gossip", "--without-mingle", "--without-heartbeat"])


def leave_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    worker.stop()
    if hasattr(os, "killpg"):  # Along with any parser processes that a job started.
        os.killpg(0, signal.SIGKILL)
    os._exit(0)
