"""Jobs for a worker to run."""

import errno
import os
import signal
import time
from pathlib import Path

from django.db import transaction

from annotate.models import Target
from jobs.errors import UserError
from jobs.sharing import share_out


def add(progress, *, numbers):
    progress.report("Adding")
    return {"sum": sum(numbers)}


def refuse(progress):
    raise UserError("There is nothing to do.")


def crash_once(progress):
    if progress.job.attempt == 1:
        os.kill(os.getpid(), signal.SIGKILL)
    return {}


def wait(progress, *, number):
    while True:
        progress.report("Waiting")
        time.sleep(0.05)


def write_ten_targets(progress, *, project_id, gate, fills_disk=False):
    """Writes five, waits until the file `gate` exists, and writes the rest. A repeated write breaks a constraint."""
    try:
        for number in range(progress.checkpoint.get("written", 0), 10):
            progress.report("Writing", number, 10)
            while number == 5 and not Path(gate).exists():
                if fills_disk:
                    raise OSError(errno.ENOSPC, "No space left on device")
                progress.report("Waiting", number, 10)
                time.sleep(0.02)
            with transaction.atomic():
                Target.objects.create(project_id=project_id, name=str(number), key=str(number))
                progress.save_checkpoint(written=number + 1)
    except Exception as error:
        if not progress.waits_out(error):
            Target.objects.filter(project_id=project_id).delete()
        raise
    return {}


def share_targets(progress, *, project_id, count, processes=1):
    plan = ((number, number, 1) for number in range(count))
    share_out(progress, "Writing", write_targets, plan, project_id=project_id, processes=processes)
    return {}


def write_targets(turns, *, project_id, processes):
    """Each chunk is a target named for its process, which goes on only once `processes` of them have written."""
    targets = Target.objects.filter(project_id=project_id)
    for chunk in turns:
        with transaction.atomic():
            if turns.finish(chunk):
                targets.create(project_id=project_id, name=str(os.getpid()), key=str(chunk.first))
        while targets.values("name").distinct().count() < processes:
            time.sleep(0.02)
