"""Bring the database up to this version, on first use and after an upgrade."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from filelock import FileLock

from jobs.errors import UserError

# Any number that no other program on the same database locks.
ADVISORY_LOCK = 0x746F7761726473


def migrate() -> None:
    with _alone():
        executor = MigrationExecutor(connection)
        applied, known = executor.loader.applied_migrations, executor.loader.disk_migrations
        if any(node not in known for node in applied if node[0] in executor.loader.migrated_apps):
            raise UserError("This database was upgraded by a newer version of Towards. Upgrade this one too.")
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if connection.vendor == "sqlite" and applied:
                _copy_embedded_database()
            call_command("migrate", verbosity=0, interactive=False)


@contextmanager
def _alone() -> Iterator[None]:
    """Servers and workers may start together, on one machine or on several."""
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_FOLDER / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])


def _copy_embedded_database() -> None:
    path = settings.DATA_FOLDER / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.sqlite3"
    draft = settings.DATA_FOLDER / "before-upgrade.part"
    draft.unlink(missing_ok=True)
    try:
        with connection.wrap_database_errors, closing(sqlite3.connect(draft)) as copy:
            connection.connection.backup(copy)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    print(f"Upgrading the database. {path} keeps it as it was.", file=sys.stderr)
