import signal
from contextlib import nullcontext, suppress
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.urls import reverse

from annotate.commands import PlainCommand
from annotate.models import Project
from jobs.errors import UserError
from jobs.process import start_module
from towards.accounts.first_owner import sign_up_token
from towards.serving import LOOPBACK, supervised_worker, web_server


class Command(PlainCommand):
    help = "Run the web server and a worker, until Ctrl-C."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000, metavar="N", help="default: 8000")
        parser.add_argument("--demo", action="store_true", help="add the demo project, unless it was added before")
        parser.add_argument("--host", default="127.0.0.1", metavar="ADDRESS", help="default: this machine only")
        # towards/cli.py hands this one to the settings.
        parser.add_argument("--url", metavar="PUBLIC_URL", help="what colleagues open")
        parser.add_argument("--no-worker", action="store_true", help="leave jobs to `towards worker`")

    def handle(self, *, port: int, demo: bool, host: str, no_worker: bool, **options: Any) -> None:
        if host not in LOOPBACK and not settings.PUBLIC_URL:
            raise UserError(f"With --host {host}, give --url too: the address that colleagues will open.")
        server = web_server(host, port)
        for stop in (signal.SIGINT, signal.SIGTERM):  # A script's `&` would leave SIGINT ignored.
            signal.signal(stop, signal.default_int_handler)
        if demo:
            self.add_demo_once()
        with suppress(KeyboardInterrupt), nullcontext() if no_worker else supervised_worker():
            self.announce(settings.PUBLIC_URL or f"http://{'[::1]' if ':' in host else host}:{port}")
            server.run()

    def add_demo_once(self) -> None:
        """A demo that was deleted stays deleted, and one that a restore brought along stays as it is."""
        added, begun = settings.DATA_FOLDER / "demo-added", settings.DATA_FOLDER / "demo-begun"
        if added.exists() or (Project.objects.filter(is_demo=True).exists() and not begun.exists()):
            return
        self.stdout.write("Preparing the demo project. This happens once.")
        self.stdout.flush()
        begun.touch()
        # In a process of its own, so that the server does not keep the parser in memory.
        with start_module("towards", "demo") as process:
            if process.wait() == 0:
                begun.rename(added)

    def announce(self, address: str) -> None:
        self.stdout.write(f"\nTowards is running at {address}/ with its data in {settings.DATA_FOLDER}")
        if token := sign_up_token():
            link = address + reverse("welcome", args=[token])
            self.stdout.write(f"Open this one-time link to create your account:\n\n    {link}\n\n")
        self.stdout.write("Ctrl-C stops it.")
        self.stdout.flush()
