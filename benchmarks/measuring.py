"""What every benchmark shares. A benchmark is a module whose `run()` yields Results."""

import os
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SHARED = Path(os.environ.get("TOWARDS_SHARED") or Path(__file__).resolve().parents[2] / "shared")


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


def corpus(name: str) -> Path:
    path = SHARED / "data" / name
    if not path.exists():
        raise SystemExit(f"{path} is absent. Set TOWARDS_SHARED to the folder that holds data/{name}.")
    return path
