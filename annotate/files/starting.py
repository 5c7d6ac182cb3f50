"""Hand an import, its undoing or an erasure to a worker."""

from django.urls import reverse

from annotate.files import undoing, uploads
from annotate.files.erasing import erase_tweets
from annotate.files.importing import import_files
from annotate.models import Import, Project
from annotate.templatetags.components import counted
from jobs import running
from jobs.errors import UserError
from jobs.models import Job


def start_import(source: Import, targets: list[list[str]], sample: str) -> Job:
    """Each of `targets` is a name followed by its aliases."""
    source.targets, source.sample = targets, sample
    source.save(update_fields=["targets", "sample"])
    receipt = reverse("one-import", args=[source.project.slug, source.pk])
    return _start(source, import_files, f"Importing {source.file_name}", receipt, import_ids=[source.pk])


def start_undoing(source: Import) -> Job | None:
    """A file that was never imported is removed at once, with no job."""
    refuse_if_busy(source)
    if source.state == Import.State.DRAFT:
        uploads.discard(source)
        return None
    if reason := undoing.obstacle(source):
        raise UserError(reason)
    imports = reverse("import", args=[source.project.slug])
    return _start(source, undoing.undo_import, f"Undoing {source.file_name}", imports, import_id=source.pk)


def refuse_if_busy(source: Import) -> None:
    if Job.objects.unfinished().filter(pk=source.job_id or 0).exists():
        raise UserError("A job is still at work on this file.")


def start_erasing(project: Project, tweet_ids: list[int]) -> Job:
    title, corpus = f"Erasing {counted(len(tweet_ids), 'tweet')}", reverse("corpus", args=[project.slug])
    return running.start(erase_tweets, project.pk, title, next_url=corpus, project_id=project.pk, tweet_ids=tweet_ids)


def _start(source: Import, work: running.Work, title: str, next_url: str, **arguments: object) -> Job:
    job = running.start(work, source.project_id, title, next_url=next_url, **arguments)
    Import.objects.filter(pk=source.pk).update(job_id=job.pk)
    return job
