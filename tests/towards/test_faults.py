"""The trials of `python -m benchmarks faults`, made small, on the set-up that goes with this suite's database."""

import subprocess

import pytest
from django.db import connection

from benchmarks.faults import trial
from benchmarks.trials.site import EMBEDDED, SHARED, mount_small_disk, postgres_program
from tests.needs import lacking, program

SET_UP = EMBEDDED if connection.vendor == "sqlite" else SHARED


def passes(name):
    if SET_UP == SHARED and not (program("redis-server") and postgres_program("initdb")):
        lacking("PostgreSQL's initdb")
    results = trial(SET_UP, name, "--quick")
    assert results and [result for result in results if result.met is False] == []


@pytest.mark.parametrize("name", ["kills"] if SET_UP == EMBEDDED else ["kills", "outages", "crowd"])
def test_nothing_is_lost_or_doubled(name):
    passes(name)


def test_a_full_disk_is_named_and_needs_no_repair(tmp_path):
    if not mount_small_disk(tmp_path):
        pytest.skip("needs the right to mount a tmpfs")
    subprocess.run(["umount", tmp_path], check=True)
    passes("full_disk")
