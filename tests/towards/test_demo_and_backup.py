"""The demo fills every table, which makes it the data to back up and restore."""

import json
import os
import re
import shutil
import zipfile
from urllib.parse import urlsplit

import pytest
from django.db import connection

from tests.processes import run_towards

EXPORTS = ("judgments", "predictions")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    run_towards(folder, "demo")
    run_towards(folder, "backup", folder / "backup.zip")
    return folder


def contents(folder, **variables):
    return [sorted(run_towards(folder, "export", "Demo", what, **variables).stdout.splitlines()) for what in EXPORTS]


@pytest.fixture(scope="module")
def original(demo):
    return contents(demo)


def test_the_demo_shows_disagreement_and_labels_that_neighbours_changed(original):
    judgments, predictions = ([json.loads(line) for line in lines] for lines in original)
    assert len({row["id"] for row in predictions}) >= 400
    assert all(re.fullmatch("simulated-[a-z]+", row["annotator"]) for row in judgments)
    assert len({(row["id"], row["target"], row["label"]) for row in judgments}) > len(judgments) / 3
    assert sum(row["label"] != row["text_label"] for row in predictions) >= 10


@pytest.fixture
def empty_postgresql(transactional_db):
    name = f"towards_restored_{os.getpid()}"
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE DATABASE {name}")
        yield urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()
        cursor.execute(f"DROP DATABASE {name} WITH (FORCE)")


def test_a_backup_of_sqlite_restores_whole_into_this_suites_database(demo, original, tmp_path, request):
    variables = (
        {"DATABASE_URL": request.getfixturevalue("empty_postgresql")} if connection.vendor == "postgresql" else {}
    )
    run_towards(tmp_path, "restore", demo / "backup.zip", **variables)
    assert contents(tmp_path, **variables) == original
    # The model's files came along, and new rows get ids of their own.
    run_towards(tmp_path, "predict", "Demo", **variables)
    search = "print(Tweet.objects.filter(matching('toddler')).count())"
    found = run_towards(tmp_path, "shell", "-c", f"from annotate.corpus.search import matching; {search}", **variables)
    assert found.stdout.endswith("\n1\n")
    assert json.loads(run_towards(tmp_path, "backup", tmp_path / "again.zip", "--json", **variables).stdout)["rows"]


def test_a_restore_overwrites_nothing(demo):
    result = run_towards(demo, "restore", demo / "backup.zip", check=False)
    assert (result.returncode, "overwrites nothing" in result.stderr) == (1, True)


def test_a_backup_that_is_cut_short_or_from_the_future_is_refused(demo, tmp_path):
    shutil.copy(demo / "backup.zip", cut := tmp_path / "cut.zip")
    os.truncate(cut, cut.stat().st_size // 2)
    assert "not a whole backup" in run_towards(tmp_path, "restore", cut, check=False).stderr
    with zipfile.ZipFile(future := tmp_path / "future.zip", "w") as archive:
        archive.writestr("manifest.json", '{"migrations": [["annotate", "9999_later"]]}')
    assert "newer version" in run_towards(tmp_path, "restore", future, check=False).stderr
