"""The `towards` command, which is also `manage.py`."""

import os
import sys

# Django's own commands that must see the database as it is.
LEAVE_DATABASE_ALONE = {"help", "version", "check", "migrate", "makemigrations", "showmigrations", "sqlmigrate"}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "towards.settings"
    import django
    from django.core.management import execute_from_command_line
    from django.db import OperationalError

    command = sys.argv[1] if len(sys.argv) > 1 else "help"
    try:
        django.setup()
        if command not in LEAVE_DATABASE_ALONE and not {"-h", "--help", "--version"} & set(sys.argv):
            migrate()
        execute_from_command_line(["towards", *sys.argv[1:]])
    except KeyboardInterrupt:
        sys.exit(130)
    except OperationalError as error:
        sys.exit(f"Cannot use the database: {str(error).splitlines()[0]}")
    except BrokenPipeError:
        # The reader, such as `head`, has what it wants. This keeps Python from flushing into the closed pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        sys.exit(str(error))


def migrate() -> None:
    from django.conf import settings
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor
    from filelock import FileLock

    with FileLock(settings.DATA_FOLDER / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False)
