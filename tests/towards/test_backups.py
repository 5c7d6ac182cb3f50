import json
import os
import sqlite3
import threading
import zipfile
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from annotate.models import Judgment, Project
from annotate.storage import project_path, write_bytes
from jobs.errors import UserError
from tests.building import add_item
from tests.classify.training.studies import command
from tests.processes import run_towards
from towards import backups, upgrading

AFTER_A_RESTORE = """
from annotate.corpus.search import matching
from annotate.projects.lifecycle import create_project
from django.core.management import call_command
call_command("backup", {again!r})
call_command("shares", "Demo")
print(Tweet.objects.filter(matching("toddler")).count(), create_project("Next").pk > Project.objects.earliest("pk").pk)
"""


def contents(path):
    """PostgreSQL orders a JSON object's keys in its own way, so tables are compared as values."""
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    return {
        name: list(map(json.loads, content.splitlines())) if name.startswith("tables/") else content
        for name, content in members.items()
    }


@pytest.fixture
def targets(transactional_db):
    """An empty SQLite database and, where the suite runs on PostgreSQL, an empty one there."""
    if connection.vendor == "sqlite":
        yield [""]
        return
    name = f"towards_restored_{os.getpid()}"
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE DATABASE {name}")
    yield ["", urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()]
    with connection.cursor() as cursor:
        cursor.execute(f"DROP DATABASE {name} WITH (FORCE)")


def test_the_demo_is_restored_whole_from_each_database_into_the_next(targets, tmp_path):
    call_command("demo")
    demo = Project.objects.get()
    assert demo.word_models.applied().word_count and demo.cause_tags.exists()
    assert demo.runs.visible()[0].changed_count >= 10 and demo.items.filter(disagreement__gt=0).count() >= 10
    assert all(name.endswith("-simulated") for name in demo.annotators.values_list("name", flat=True))

    command("backup", backup := tmp_path / "first.zip")
    original = contents(backup)
    assert any("/models/" in name for name in original) and not any("/parses/" in name for name in original)
    assert original["secret"].decode() == settings.SECRET_KEY
    for number, url in enumerate(targets):
        run_towards(folder := tmp_path / str(number), "restore", backup, DATABASE_URL=url)
        script = AFTER_A_RESTORE.format(again=str(backup := folder / "again.zip"))
        assert run_towards(folder, "shell", "-c", script, DATABASE_URL=url).stdout.endswith("\n1 True\n")
        assert contents(backup) == original


def test_a_backup_is_of_one_moment_and_holds_up_no_writer(transactional_db, project, tmp_path, monkeypatch):
    add_item(project, "Zorp is early", answers={"ana": "positive"})
    copy_table = backups._copy_table

    def write():
        add_item(project, "Zorp is late", answers={"ana": "negative"})
        connection.close()

    def copy_then_write(archive, model):
        count = copy_table(archive, model)
        if model._meta.label == "annotate.Tweet":
            (writer := threading.Thread(target=write)).start()
            writer.join()
        return count

    monkeypatch.setattr(backups, "_copy_table", copy_then_write)
    command("backup", tmp_path / "backup.zip")
    tables = contents(tmp_path / "backup.zip")
    assert [len(tables[f"tables/annotate.{name}.jsonl"][1:]) for name in ("Tweet", "Item", "Judgment")] == [1, 1, 1]
    assert Judgment.objects.count() == 2


def test_neither_command_overwrites_what_it_should_not(transactional_db, project, tmp_path):
    for _ in range(2):
        command("backup", backup := tmp_path / "backup.zip")
    with pytest.raises(CommandError, match="overwrites nothing"):
        command("restore", backup)
    (notes := tmp_path / "notes.txt").write_text("Mine")
    for path, message in [(notes, "not an earlier backup"), (tmp_path, "not an earlier"), (notes / "x", "no folder")]:
        with pytest.raises(CommandError, match=message):
            command("backup", path)
    assert notes.read_text() == "Mine"


def test_a_damaged_backup_or_one_from_the_future_is_refused(transactional_db, tmp_path):
    write_bytes(project_path(1, "model"), os.urandom(5000))
    command("backup", path := tmp_path / "backup.zip")
    whole = path.read_bytes()
    for damaged in (whole[: len(whole) // 2], whole[:2000] + bytes(50) + whole[2050:], b""):
        path.write_bytes(damaged)
        with pytest.raises(CommandError, match="not a whole backup"):
            command("restore", path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("manifest.json", '{"migrations": [["annotate", "9999_later"]]}')
    with pytest.raises(CommandError, match="newer version"):
        command("restore", path)


def test_a_database_from_the_future_is_left_alone(db):
    MigrationRecorder(connection).record_applied("annotate", "9999_later")
    with pytest.raises(UserError, match="newer version"):
        upgrading.migrate()


def test_a_migration_keeps_a_copy_of_the_embedded_database_only(transactional_db):
    call_command("migrate", "sessions", "zero", verbosity=0)
    upgrading.migrate()
    assert "django_session" in connection.introspection.table_names()
    copies = list(settings.DATA_FOLDER.glob("before-upgrade*"))
    assert len(copies) == (connection.vendor == "sqlite")
    for path in copies:
        with closing(sqlite3.connect(path)) as copy:
            tables = {name for (name,) in copy.execute("SELECT name FROM sqlite_master")}
        assert "annotate_judgment" in tables and "django_session" not in tables
