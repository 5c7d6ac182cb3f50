"""Bring the database up to this version, on first use and after an upgrade."""

import sqlite3
from contextlib import closing

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from filelock import FileLock


def migrate() -> None:
    with FileLock(settings.DATA_FOLDER / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if connection.vendor == "sqlite" and executor.loader.applied_migrations:
                _copy_embedded_database()
            call_command("migrate", verbosity=0, interactive=False)


def _copy_embedded_database() -> None:
    path = settings.DATA_FOLDER / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.sqlite3"
    with closing(sqlite3.connect(path)) as copy:
        connection.connection.backup(copy)
