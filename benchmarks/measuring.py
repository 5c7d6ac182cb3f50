"""What every benchmark shares. A benchmark is a module whose `run()` yields Results."""

import os
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO

SHARED = Path(os.environ.get("TOWARDS_SHARED") or Path(__file__).resolve().parents[2] / "shared")

# On Linux a child's peak memory starts at its parent's, so a small process stands between.
STOPWATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stderr=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
"""


@dataclass(frozen=True)
class Result:
    name: str
    value: float
    unit: str
    target: float | None = None
    met: bool | None = None


def at_least(name: str, value: float, unit: str, target: float) -> Result:
    return Result(name, float(value), unit, target, bool(value >= target))


def at_most(name: str, value: float, unit: str, target: float) -> Result:
    return Result(name, float(value), unit, target, bool(value <= target))


def median_seconds(action: Callable[[], object], repeats: int = 5) -> float:
    def timed() -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return statistics.median(timed() for _ in range(repeats))


def time_command(*arguments: str, output: IO[bytes] | None = None) -> tuple[float, float]:
    """The seconds that `towards ARGUMENTS` takes, and the peak memory of its largest process in megabytes."""
    command = [sys.executable, "-S", "-c", STOPWATCH, sys.executable, "-m", "towards", *arguments]
    result = subprocess.run(command, stdout=output or subprocess.DEVNULL, stderr=subprocess.PIPE)
    if result.returncode:
        raise SystemExit(f"`towards {' '.join(arguments)}` failed.")
    seconds, peak = map(float, result.stderr.split())
    return seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def corpus(name: str) -> Path:
    path = SHARED / "data" / name
    if not path.exists():
        raise SystemExit(f"{path} is absent. Set TOWARDS_SHARED to the folder that holds data/{name}.")
    return path
