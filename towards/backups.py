"""Everything to and from one zip file, which reads the same into SQLite and PostgreSQL.

The zip holds manifest.json, a JSON Lines file for each table, the storage's files and the stored secret. The manifest
names the migrations that the tables follow, so a later version restores to that schema and then upgrades it.
"""

import base64
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from shutil import copyfileobj
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, is_zipfile

import orjson
from django.apps import apps
from django.apps.registry import Apps
from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from annotate.bulk import chunks, insert_rows
from annotate.corpus.search import rebuild_index
from annotate.storage import PROJECTS, files_under
from jobs.errors import UserError
from jobs.progress import Display
from towards.data_folder import SECRET
from towards.storage import put_in_place
from towards.upgrading import migrate

OUR_APPS = ("jobs", "annotate", "classify", "graph", "towards")
MANIFEST = "manifest.json"
# Folders that can be many times the size of the rest, and fill again by themselves.
CACHES = {"parses", "encodings", "answers"}


def _tables(registry: Apps) -> list[type[Model]]:
    models = registry.get_models(include_auto_created=True)
    return [model for model in models if model._meta.app_label in OUR_APPS or model._meta.label == "auth.User"]


def back_up(path: Path, display: Display) -> dict[str, int]:
    """Safe while the server runs, which it does not hold up. Only its maker can read the file."""
    if not path.parent.is_dir():
        raise UserError(f"There is no folder {path.parent}.")
    if path.exists() and not _is_backup(path):
        raise UserError(f"{path} exists and is not an earlier backup. Give the name of a new file.")
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder) / path.name
        draft.touch(mode=0o600)
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            # Files are copied on both sides of the snapshot's start, so a job that adds or removes one leaves no gap.
            copied: dict[str, object] = {}
            display("Copying files", 0, 0)
            _copy_files(archive, "files/before", copied)
            with _snapshot():
                migrations = MigrationExecutor(connection).loader.graph.leaf_nodes()
                _copy_files(archive, "files/since", copied)
                display("Copying tables", 0, 0)
                rows = sum(_copy_table(archive, model) for model in _tables(apps))
            if (secret := settings.DATA_FOLDER / SECRET).exists():  # Exports' pseudonyms derive from it.
                archive.writestr(SECRET, secret.read_bytes())
            archive.writestr(MANIFEST, orjson.dumps({"migrations": migrations}))
        put_in_place(draft, path)
    return {"rows": rows, "files": len(copied), "bytes": path.stat().st_size}


def _is_backup(path: Path) -> bool:
    if not is_zipfile(path):
        return False
    with ZipFile(path) as archive:
        return MANIFEST in archive.namelist()


@contextmanager
def _snapshot() -> Iterator[None]:
    """A transaction that only reads. `atomic` would take SQLite's write lock."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _copy_files(archive: ZipFile, folder: str, copied: dict[str, object]) -> None:
    for name in (name for name in files_under(PROJECTS) if CACHES.isdisjoint(name.split("/"))):
        with suppress(FileNotFoundError):
            modified = default_storage.get_modified_time(name)
            if copied.get(name) != modified:
                with (
                    default_storage.open(name) as source,
                    archive.open(f"{folder}/{name}", "w", force_zip64=True) as copy,
                ):
                    copyfileobj(source, copy)
                copied[name] = modified


def _copy_table(archive: ZipFile, model: type[Model]) -> int:
    columns = [field.attname for field in model._meta.concrete_fields]
    count = 0
    with archive.open(f"tables/{model._meta.label}.jsonl", "w", force_zip64=True) as table:
        table.write(_line(columns))
        for chunk in chunks(model._base_manager.order_by("pk").values_list(*columns).iterator()):
            table.write(b"".join(map(_line, chunk)))
            count += len(chunk)
    return count


def _line(values: Any) -> bytes:
    return orjson.dumps(values, lambda binary: base64.b64encode(binary).decode(), orjson.OPT_APPEND_NEWLINE)


def restore(path: Path, display: Display) -> dict[str, int]:
    """Into an installation with no account and no project. After a failure it has none still."""
    display("Checking the backup", 0, 0)
    with _checked(path) as archive:
        registry = _empty_schema([tuple(node) for node in orjson.loads(archive.read(MANIFEST))["migrations"]])
        display("Restoring files", 0, 0)
        # Of two copies of a file, the later one counts.
        files = {name.split("/", 2)[2]: name for name in archive.namelist() if name.startswith("files/")}
        for name, member in files.items():
            with archive.open(member) as content:
                default_storage.save(name, File(content))
        if SECRET in archive.namelist():
            (secret := settings.DATA_FOLDER / SECRET).touch(mode=0o600)
            secret.write_bytes(archive.read(SECRET))
        display("Restoring tables", 0, 0)
        with transaction.atomic(), connection.cursor() as cursor:
            rows = sum(_restore_table(archive, model) for model in _tables(registry))
            for statement in connection.ops.sequence_reset_sql(no_style(), _tables(registry)):
                cursor.execute(statement)
            rebuild_index()
    migrate()
    return {"rows": rows, "files": len(files)}


def _checked(path: Path) -> ZipFile:
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    with suppress(BadZipFile, zlib.error):
        if _is_backup(path) and not (archive := ZipFile(path)).testzip():
            return archive
    raise UserError(f"{path.name} is not a whole backup of Towards. Nothing was restored.")


def _empty_schema(migrations: list[Any]) -> Apps:
    with connection.cursor() as cursor:
        for table in {"auth_user", "annotate_project"} & set(connection.introspection.table_names()):
            cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
            if cursor.fetchone():
                raise UserError(
                    "This installation has accounts or projects, and a restore overwrites nothing. "
                    "Point TOWARDS_DATA at a new folder, and DATABASE_URL, if you use it, at an empty database."
                )
    executor = MigrationExecutor(connection)
    if not all(node in executor.loader.graph for node in migrations):
        raise UserError("This backup was made by a newer version of Towards. Upgrade, then restore it.")
    executor.migrate(migrations)
    return executor.loader.project_state(migrations).apps


def _restore_table(archive: ZipFile, model: type[Model]) -> int:
    model._base_manager.all().delete()  # An empty installation can still have, say, a worker's heartbeat.
    count = 0
    with archive.open(f"tables/{model._meta.label}.jsonl") as table:
        by_name = {field.attname: field for field in model._meta.concrete_fields}
        fields = [by_name[name] for name in orjson.loads(next(table))]

        def stored(line: bytes) -> list[Any]:
            pairs = zip(fields, orjson.loads(line), strict=True)
            return [field.get_db_prep_save(field.to_python(value), connection) for field, value in pairs]

        for chunk in chunks(table):
            insert_rows(model, [str(field.column) for field in fields], map(stored, chunk))
            count += len(chunk)
    return count
