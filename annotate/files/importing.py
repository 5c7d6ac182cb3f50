"""Bring files into a project: wholly, or not at all."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import quote

from django.db import transaction

from annotate.bulk import chunks
from annotate.corpus.targets import declare_target, find_mentions
from annotate.corpus.totals import refresh_totals
from annotate.files.chunk import Chunk, Placed
from annotate.files.groups import regroup
from annotate.files.local_ids import link_mastodon_replies
from annotate.files.receipt import COUNTS, LINKS, Receipt
from annotate.files.samples import close_sample
from annotate.files.undoing import obstacle, take_back
from annotate.files.uploads import delete_upload, discard, naming, opened
from annotate.models import Import, Project, RejectedRow
from annotate.readers import mastodon
from annotate.readers.columns import name_key
from annotate.readers.reading import Reading, printable, refuse_questions
from annotate.readers.record import Record
from annotate.readers.survey import Options
from annotate.turns import in_turns, is_lock_wanted
from jobs import running
from jobs.errors import Cancelled, UserError
from jobs.models import Job
from jobs.progress import Progress

# Each commit rewrites index pages all over the file, so long chunks are faster. This holds the lock for half a second.
CHUNK_ROWS = 8000
CHUNK_CHARACTERS = 2_000_000
TURN_ROWS = 1000
LISTED_REJECTIONS = 100


def import_paths(
    project: Project,
    paths: Iterable[Path | str],
    *,
    targets: Sequence[Sequence[str]] = (),
    options: Options | None = None,
    sample: str = "",
) -> dict[str, Any]:
    """Import files of this machine in this process. Each of `targets` is a name followed by its aliases."""
    files = [Path(path) for path in paths]
    for path in files:
        if not path.is_file():
            problem = "is a folder or a pipe, not a file" if path.exists() else "does not exist"
            raise UserError(f"{printable(str(path))} {problem}.")
    places = [quote(os.fsencode(path.absolute())) for path in files]
    for job in Job.objects.unfinished().filter(project_id=project.pk, function=running.path_of(import_files)):
        if not project.imports.filter(pk__in=job.arguments["import_ids"]).exclude(local_path__in=places).exists():
            running.clear_away_if_killed(job)
    sources = [
        project.imports.create(
            file_name=printable(path.name),
            local_path=place,
            size=path.stat().st_size,
            options=asdict(options or Options()),
            targets=targets,
            sample=sample,
        )
        for path, place in zip(files, places, strict=True)
    ]
    title = f"Importing {', '.join(source.file_name for source in sources)}"[:200]
    return running.run_here(import_files, project.pk, title, import_ids=[source.pk for source in sources])


def import_files(progress: Progress, *, import_ids: list[int]) -> dict[str, Any]:
    """A job. After a crash it goes on from the last chunk; after a failure or a cancel it takes everything back."""
    Import.objects.filter(pk__in=import_ids).update(job_id=progress.job.pk)
    sources = list(Import.objects.filter(pk__in=import_ids).select_related("project").order_by("pk"))
    if not sources:
        raise UserError("The file was removed before its import began.")
    if all(source.state == Import.State.DONE for source in sources):
        return _summary(sources)
    project = sources[0].project
    try:
        if progress.checkpoint.get("abandoned"):
            raise Cancelled
        with ExitStack() as stack:
            readings = [_survey(source, stack, progress) for source in sources]
            _check_named_columns(sources[0], readings)
            found = _declare_targets(sources[0], progress)
            for source, reading in zip(sources, readings, strict=True):
                with naming(source):
                    _load(source, reading, progress)
        if any(mastodon.LOCAL_ID in reading.headers or mastodon.NAME in reading.format for reading in readings):
            link_mastodon_replies(project)
        regroup(project, progress)
    except (Exception, KeyboardInterrupt) as error:
        if not progress.waits_out(error):
            _abandon(sources, progress)
        raise
    with transaction.atomic():
        sources[0].receipt["items"] += found
        for source in sources:
            close_sample(source)
            source.state = Import.State.DONE
            source.save(update_fields=["state", "receipt"])
        refresh_totals(project)
    for source in sources:
        delete_upload(source)
    return _summary(sources)


def _survey(source: Import, stack: ExitStack, progress: Progress) -> Reading:
    progress.report(f"Looking through {source.file_name}")
    with naming(source):
        reading = Reading(stack.enter_context(opened(source)), source.file_name, Options(**source.options))
        refuse_questions(reading)
    return reading


def _check_named_columns(source: Import, readings: list[Reading]) -> None:
    headers = [header for reading in readings for header in reading.headers]
    for header in source.options.get("columns", ()):
        if name_key(header) not in map(name_key, headers):
            columns = f" The columns are: {', '.join(headers[:30])}." if headers else ""
            raise UserError(printable(f"{source.file_name} has no column “{header}”.{columns}"))


def _declare_targets(source: Import, progress: Progress) -> int:
    """Returns how many items that adds among the tweets that were there before."""
    if "targets" not in progress.checkpoint:
        with transaction.atomic():
            known = source.project.targets.filter(is_declared=True)
            before = list(known.values_list("pk", "aliases")) if source.targets else []
            declared = [declare_target(source.project, name, aliases) for name, *aliases in source.targets]
            changed = [target.pk for target, is_changed in declared if is_changed]
            progress.save_checkpoint(targets=changed, before=before)
    if "found" not in progress.checkpoint and (changed := progress.checkpoint["targets"]):
        progress.save_checkpoint(
            found=find_mentions(progress, project_id=source.project_id, target_ids=changed)["items"]
        )
    return int(progress.checkpoint.get("found", 0))


def _undeclare_unsearched(project: Project, checkpoint: dict[str, Any]) -> None:
    """Or the next import would take their search for done."""
    before = dict(checkpoint.get("before", ()))
    for pk in () if "found" in checkpoint else checkpoint.get("targets", ()):
        project.targets.filter(pk=pk).update(is_declared=pk in before, aliases=before.get(pk, []))


def _load(source: Import, reading: Reading, progress: Progress) -> None:
    source.state, source.format = Import.State.LOADING, reading.format
    source.save(update_fields=["state", "format"])
    receipt = Receipt(**source.receipt)
    for entries in _chunks(reading, receipt.entries):
        progress.report(f"Importing {source.file_name} (kB)", reading.position // 1000, reading.size // 1000)
        for some in in_turns(chunks(entries, TURN_ROWS)) if is_lock_wanted() else [entries]:
            with transaction.atomic():
                # One import at a time writes to a project, or two could add the same tweet.
                Project.objects.select_for_update(no_key=True).values("pk").get(pk=source.project_id)
                Chunk(source, some, receipt).load()
                progress.save_checkpoint()
    if not receipt.added + receipt.duplicates:
        first = source.rejected_rows.order_by("pk").first()
        why = f" Line {first.line}: {first.reason}" if first else ""
        raise UserError(f"{source.file_name} has no usable row.{why}")


def _chunks(reading: Reading, skipped: int) -> Iterator[list[Placed]]:
    entries: list[Placed] = []
    characters = 0
    for entry in islice(reading, skipped, None):
        entries.append((entry, reading.place))
        characters += len(entry.text or "") if isinstance(entry, Record) else 0
        if len(entries) == CHUNK_ROWS or characters > CHUNK_CHARACTERS:
            yield entries
            entries, characters = [], 0
    if entries:
        yield entries


def _abandon(sources: list[Import], progress: Progress) -> None:
    """An upload returns to its preview. What others have built on meanwhile stays, as an import that ended early."""
    progress.save_checkpoint(abandoned=True)
    _undeclare_unsearched(sources[0].project, progress.checkpoint)
    for source in reversed(sources):
        source.refresh_from_db()
        if source.state == Import.State.LOADING and obstacle(source, by_repeats_too=True):
            receipt = Receipt(**source.receipt)
            receipt.note("The import stopped before the end of the file.", 0)
            source.state, source.receipt = Import.State.DONE, asdict(receipt)
            source.save(update_fields=["state", "receipt"])
            close_sample(source)
            refresh_totals(source.project)
            delete_upload(source)
            continue
        if source.state == Import.State.LOADING:
            take_back(source, progress)
        if source.local_path:
            discard(source)


def _summary(sources: list[Import]) -> dict[str, Any]:
    receipts = [Receipt(**source.receipt) for source in sources]
    rejected = RejectedRow.objects.filter(source__in=sources).order_by("pk")[:LISTED_REJECTIONS]
    return {key: sum(getattr(receipt, key) for receipt in receipts) for key in (*COUNTS, *LINKS)} | {
        "rejections": [
            {"file": place or file, "line": line, "reason": reason}
            for file, place, line, reason in rejected.values_list("source__file_name", "place", "line", "reason")
        ],
        "notes": [{"file": s.file_name, **note} for s, r in zip(sources, receipts, strict=True) for note in r.notes],
    }
