"""Kills, a full disk, outages, fifty annotators and a second worker, on both set-ups. See benchmarks/trials."""

import json
import subprocess
import sys
from collections.abc import Iterator

from benchmarks.measuring import Result
from benchmarks.trials.site import SET_UPS

TRIALS = ("kills", "full_disk", "outages", "crowd", "two_workers")


def run() -> Iterator[Result]:
    for set_up in SET_UPS:
        for name in TRIALS:
            yield from trial(set_up, name)


def trial(set_up: str, name: str, *options: str) -> list[Result]:
    """In a process of its own, since Django keeps to the database that it starts with."""
    command = [sys.executable, "-m", "benchmarks.trials", set_up, name, *options]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    return [Result(**json.loads(line)) for line in lines]
