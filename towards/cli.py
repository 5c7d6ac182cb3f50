"""The `towards` command, which is also `manage.py`."""

import argparse
import gc
import os
import sys

from jobs.process import GC_THRESHOLD
from towards import __version__

COMMANDS = (
    *("serve", "ingest", "agreement", "train", "predict", "shares", "export"),
    *("reproduce", "worker", "token", "backup", "restore", "demo"),
)
# Commands that must see the database as it is.
LEAVE_DATABASE_ALONE = {"help", "version", "check", "makemigrations", "showmigrations", "sqlmigrate", "restore"}
# A worker that `serve` supervises must outlast an outage, and its server has migrated already.
NO_MIGRATION = {"-h", "--help", "--supervised"}


def main() -> None:
    if "--version" in sys.argv:  # Django would give its own.
        print(__version__)
        return
    gc.set_threshold(GC_THRESHOLD)
    os.environ["DJANGO_SETTINGS_MODULE"] = "towards.settings"
    import django
    from django.core.management import execute_from_command_line
    from django.db import OperationalError

    from jobs.errors import UserError
    from jobs.outages import explain
    from towards.upgrading import migrate

    command = sys.argv[1] if len(sys.argv) > 1 else "help"
    if command == "serve":
        _pass_url_to_settings()
    try:
        django.setup()
        if sys.argv[1:] in ([], ["help"], ["-h"], ["--help"]):
            print(_overview())
            return
        if command not in LEAVE_DATABASE_ALONE and not NO_MIGRATION & set(sys.argv):
            migrate()
        execute_from_command_line(["towards", *sys.argv[1:]])
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader, such as `head`, has what it wants. This keeps Python from flushing into the closed pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (OSError, OperationalError, UserError) as error:
        sys.exit(explain(error))


def _overview() -> str:
    """Django's own would bury these among its commands for developers."""
    from django.core.management import load_command_class

    lines = (f"  {name:10} {load_command_class('towards', name).help}" for name in COMMANDS)
    return "\n".join(
        ["usage: towards COMMAND [options]", "", *lines, "", "`towards COMMAND --help` lists the options."]
    )


def _pass_url_to_settings() -> None:
    parser = argparse.ArgumentParser(prog="towards serve", add_help=False)
    parser.add_argument("--url")
    if url := parser.parse_known_args()[0].url:
        os.environ["TOWARDS_URL"] = url
