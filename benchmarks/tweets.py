"""Corpora of any size for timings, made from the airline tweets."""

import csv
from pathlib import Path

from benchmarks.measuring import corpus

SMALL, USUAL = 14_640, 102_480
FIRST_ID = 10**17
TARGETS = ["United=@united", "US Airways", "American=@AmericanAir", "Southwest", "JetBlue", "Virgin America"]


def airline_tweets(folder: Path, count: int, *, first: int = 0, labelled: bool = True) -> Path:
    """Each with its target. A tweet that comes again gets a new id and a number, so that it is no duplicate."""
    with corpus("airline.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    path = folder / f"airline-{first}-{count}.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, [name for name in rows[0] if labelled or name != "label"], extrasaction="ignore")
        writer.writeheader()
        for number in range(first, first + count):
            turn, place = divmod(number, len(rows))
            text = f"{rows[place]['text']} {turn}" if turn else rows[place]["text"]
            writer.writerow(rows[place] | {"id": FIRST_ID + 7919 * number, "text": text})
    return path
