import argparse
import signal
import threading
from typing import Any

from django.core.management.base import CommandParser

from annotate.commands import PlainCommand
from jobs.process import when_orphaned
from jobs.worker import Foreman, inbox
from towards.storage import sweep_drafts


class Command(PlainCommand):
    help = "Run one more worker, which takes imports, training and classification off the queue."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--supervised", action="store_true", help=argparse.SUPPRESS)

    def handle(self, *, supervised: bool, **options: Any) -> None:
        from towards.celery import app

        def stop(*_: object) -> None:
            inbox.put(None)

        signal.signal(signal.SIGINT, stop)
        signal.signal(signal.SIGTERM, stop)
        foreman = Foreman()
        if supervised:
            when_orphaned(stop)
        else:
            self.stdout.write(f"Worker {foreman.name} is running. Ctrl-C stops it.")
            self.stdout.flush()
        consumer = app.WorkController(without_gossip=True, without_mingle=True, without_heartbeat=True)
        threading.Thread(target=consumer.start, daemon=True).start()
        sweep_drafts()
        foreman.run()
