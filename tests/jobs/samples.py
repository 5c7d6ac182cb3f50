"""Jobs for a worker to run."""

import time
from pathlib import Path

from django.db import transaction

from annotate.models import Target
from jobs.errors import UserError


def add(progress, *, numbers):
    progress.report("Adding")
    return {"sum": sum(numbers)}


def refuse(progress):
    raise UserError("There is nothing to do.")


def write_ten_targets(progress, *, project_id, gate):
    """Writes five, waits until the file `gate` exists, and writes the rest. A repeated write breaks a constraint."""
    try:
        for number in range(progress.checkpoint.get("written", 0), 10):
            progress.report("Writing", number, 10)
            while number == 5 and not Path(gate).exists():
                progress.report("Waiting", number, 10)
                time.sleep(0.02)
            with transaction.atomic():
                Target.objects.create(project_id=project_id, name=str(number), key=str(number))
                progress.save_checkpoint(written=number + 1)
    except Exception:
        Target.objects.filter(project_id=project_id).delete()
        raise
    return {}
