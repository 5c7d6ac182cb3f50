"""Another tool's server, run beside ours."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

PROGRAMS = {"Label Studio": ("LABEL_STUDIO", "label-studio"), "Potato": ("POTATO", "potato")}
START_SECONDS = 600
# A peer must not find the settings or the database of ours.
OURS = ("DJANGO_SETTINGS_MODULE", "DATABASE_URL", "PYTHONPATH")


def installed[Measure](measures: dict[str, Measure]) -> Iterator[tuple[str, str, Measure]]:
    """Each of these peers that is there, with its program."""
    for peer, measure in measures.items():
        variable, command = PROGRAMS[peer]
        if executable := shutil.which(os.environ.get(variable) or command):
            yield peer, executable, measure
        else:
            print(f"To compare with {peer}, install it and set {variable} to its program.", file=sys.stderr)


@contextmanager
def peer_process(command: list[str], folder: str, port: int, **variables: str) -> Iterator[None]:
    """Returns once the server listens on that port of 127.0.0.1."""
    environment = {name: value for name, value in os.environ.items() if name not in OURS} | variables
    silent, deadline = subprocess.DEVNULL, time.monotonic() + START_SECONDS
    with subprocess.Popen(command, env=environment, cwd=folder, stdout=silent, stderr=silent) as server:
        try:
            while not _is_listening(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise SystemExit(f"{command[0]} did not start.")
                time.sleep(0.5)
            yield
        finally:
            server.terminate()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
