"""The job that runs a word model over a project's tweets. It reads only those that the model has not read yet."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple

import orjson
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotate.bulk import insert_rows
from annotate.models import Project, Tweet
from classify.training.parse_cache import BATCH, with_parses
from classify.words import stored
from classify.words.models import FoundWords, WordModel
from classify.words.totals import store_totals
from jobs.errors import UserError
from jobs.progress import Progress

TITLE = "Finding subjective words"
GONE = "The word model has been deleted or replaced. Start again with the newest."


class Unread(NamedTuple):
    tweet_id: int
    text: str


def find(progress: Progress, *, project_id: int, model_id: int) -> dict[str, Any]:
    """The model may be another project's. Its words take the place of the last model's by one UPDATE."""
    project = Project.objects.get(pk=project_id)
    with stored.tidying(progress):
        model = _own_model(project, model_id, progress)
        total, done = _unread(model).count(), 0
        if total:
            progress.report(TITLE, done, total)
            with closing(with_parses(project.pk, _in_order(model))) as batches:
                for batch, parsed in batches:
                    parses = list(parsed.values())
                    found = stored.load(model).find(parses, lambda *_, at=done: progress.report(TITLE, at, total))
                    _store(model, batch, dict(zip(parsed, found, strict=True)))
                    progress.report(TITLE, done := done + len(batch), total)
        progress.report("Counting the words")
        store_totals(model)
        with transaction.atomic():
            _lock(model)
            project.word_models.filter(pk=model.pk).update(is_visible=True)
            project.word_models.update(is_applied=Q(pk=model.pk))
    return {"words": model.word_count, "words_from": "lexicon" if model.is_lexicon else "word model"}


def _own_model(project: Project, model_id: int, progress: Progress) -> WordModel:
    """The model itself, or a draft copy of another project's. Its scores stay behind, being about other tweets."""
    if not (source := WordModel.objects.visible().filter(pk=model_id).first()):
        raise UserError(GONE)
    if source.project_id == project.pk:
        project.word_models.filter(pk=model_id).update(job_id=progress.job.pk)
        return source
    lender = source.borrowed_from or source.project.name
    same = {"is_lexicon": source.is_lexicon, "card": source.card, "created_at": source.created_at}
    kept = project.word_models.filter(Q(is_visible=True) | Q(job_id=progress.job.pk), created_at=source.created_at)
    kept.update(job_id=progress.job.pk)
    copy = kept.first() or project.word_models.create(borrowed_from=lender, job_id=progress.job.pk, **same)
    if not copy.is_visible:
        stored.save(copy, stored.read(source))
    return copy


def _unread(model: WordModel) -> QuerySet[Tweet]:
    return model.project.tweets.filter(~Exists(model.found.filter(tweet=OuterRef("pk"))), is_context=False)


def _in_order(model: WordModel) -> Iterator[Unread]:
    last = 0
    while rows := list(_unread(model).filter(pk__gt=last).order_by("pk").values_list("pk", "text")[:BATCH]):
        yield from map(Unread._make, rows)
        last = rows[-1][0]


def _lock(model: WordModel) -> None:
    if not WordModel.objects.select_for_update(no_key=True).filter(pk=model.pk, is_visible=model.is_visible).first():
        raise UserError(GONE)


@transaction.atomic
def _store(model: WordModel, batch: list[Unread], found: dict[str, Any]) -> None:
    """Meanwhile a tweet may have been erased, or read by another job."""
    _lock(model)
    wanted = set(_unread(model).filter(pk__range=(batch[0].tweet_id, batch[-1].tweet_id)).values_list("pk", flat=True))
    rows = (
        (model.pk, tweet_id, orjson.dumps(found[text].words).decode(), f" {' '.join(found[text].keys)} ")
        for tweet_id, text in batch
        if tweet_id in wanted
    )
    insert_rows(FoundWords, ("model_id", "tweet_id", "words", "keys"), rows)
