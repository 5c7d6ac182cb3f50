"""python -m benchmarks.trials SET_UP TRIAL [--quick] [--seed N]: one trial, with a line of JSON for each result."""

import argparse
import json
import signal
from dataclasses import asdict
from importlib import import_module

import django

from benchmarks.faults import TRIALS
from benchmarks.trials.site import SET_UPS, Site
from towards.upgrading import migrate


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.trials")
    parser.add_argument("set_up", choices=SET_UPS)
    parser.add_argument("trial", choices=TRIALS)
    parser.add_argument("--quick", action="store_true", help="little data, few faults and no model")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with Site(given.set_up, given.seed, is_quick=given.quick, has_small_disk=given.trial == "full_disk") as site:
        django.setup()
        migrate()
        for result in import_module(f"benchmarks.trials.{given.trial}").run(site):
            print(json.dumps(asdict(result) | {"name": f"{given.set_up}: {result.name}"}), flush=True)


if __name__ == "__main__":
    main()
