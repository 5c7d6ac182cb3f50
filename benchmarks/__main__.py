"""python -m benchmarks [NAME] [--json]"""

import argparse
import json
import os
import sys
import tempfile
from dataclasses import asdict
from importlib import import_module

import django

from benchmarks.measuring import Result
from towards.upgrading import migrate

NAMES = (
    "accuracy",
    "tuned",
    "first_prediction",
    "active",
    "classifying",
    "graph",
    "labelling",
    "agreement",
    "mislabelled",
    "shares",
    "words",
    "files",
    "faults",
    "pages",
)


def describe(result: Result) -> str:
    verdict = "" if result.target is None else f"  (target {result.target:g}: {'met' if result.met else 'MISSED'})"
    return f"{result.name}: {result.value:.4g} {result.unit}{verdict}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Measure Towards in a scratch folder.")
    parser.add_argument("name", nargs="?", choices=NAMES, help="default: all of them")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    arguments = parser.parse_args()
    results = []
    with tempfile.TemporaryDirectory(prefix="towards-benchmark-") as folder:
        # Never the user's own data or queue.
        os.environ.update(TOWARDS_DATA=folder, DJANGO_SETTINGS_MODULE="towards.settings")
        for variable in ("DATABASE_URL", "CELERY_BROKER_URL", "TOWARDS_FILES", "TOWARDS_URL"):
            os.environ.pop(variable, None)
        django.setup()
        migrate()
        for name in [arguments.name] if arguments.name else NAMES:
            for result in import_module(f"benchmarks.{name}").run():
                print(describe(result), file=sys.stderr if arguments.json else sys.stdout, flush=True)
                results.append(asdict(result))
    if arguments.json:
        print(json.dumps({"results": results}))


if __name__ == "__main__":
    main()
