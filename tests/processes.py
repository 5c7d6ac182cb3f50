"""Fixtures that run the product's own processes on the test database."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.db import connection

ROOT = Path(__file__).resolve().parent.parent


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


def run_towards(data_folder, *arguments, check=True, **variables):
    """Run a command to its end, on an installation of its own with the embedded database."""
    environment = os.environ | {"TOWARDS_DATA": str(data_folder), "DATABASE_URL": ""} | variables
    environment.pop("DJANGO_ALLOW_ASYNC_UNSAFE")
    command = [sys.executable, "-m", "towards", *map(str, arguments)]
    result = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0 or not check, result.stderr
    return result


@pytest.fixture
def towards(transactional_db):
    """`towards("worker")` starts that command. Whatever still runs when the test ends is killed."""
    environment = os.environ.copy()
    if connection.vendor == "postgresql":
        test_database = urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{connection.settings_dict['NAME']}")
        environment["DATABASE_URL"] = test_database.geturl()
    processes = []

    def start(*arguments, **variables):
        process = subprocess.Popen(
            [sys.executable, "-m", "towards", *map(str, arguments)],
            cwd=ROOT,
            env=environment | variables,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        processes.append(process)
        return process

    yield start
    for process in processes:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


@pytest.fixture
def worker(towards):
    """A real Celery worker on the embedded broker."""
    return towards("worker")
