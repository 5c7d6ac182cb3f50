"""The job that makes a batch of the items that would teach a model most."""

from itertools import chain, count
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse

from annotate.bulk import chunks
from annotate.labelling.batches import batch_of_items
from annotate.models import Batch, Item, Project, Tweet
from classify.active.choosing import choose
from classify.models import Model
from classify.training.predicting import probabilities
from classify.training.stored import load_estimator
from jobs import running
from jobs.errors import UserError
from jobs.models import Job
from jobs.progress import Progress

TITLE = "Picking items to label"
SIZE, LARGEST = 100, 1000
# A larger project offers this many, which the model reads in a minute or two.
POOL = 20_000


def start_picking(model: Model, size: int) -> Job:
    next_url = reverse("batches", args=[model.project.slug])
    arguments = {"project_id": model.project_id, "model_id": model.pk, "size": size}
    return running.start(pick, model.project_id, TITLE, next_url=next_url, **arguments)


def pick(progress: Progress, *, project_id: int, model_id: int, size: int = SIZE) -> dict[str, Any]:
    """The batch has no frame, so its labels train models and are never taken for a random sample."""
    project = Project.objects.get(pk=project_id)
    if not (model := project.models.visible().filter(pk=model_id).first()):
        raise UserError("The model has been deleted. Choose another, or train one.")
    if not (batch := project.batches.filter(pk=progress.checkpoint.get("batch", 0)).first()):
        progress.report(TITLE)
        taken = project.items.filter(Q(answer_count__gt=0) | Q(entries__isnull=False))
        rows = _pool(project, taken)
        found = probabilities(model, rows[:, 1:], progress=progress, stage="Asking the model")
        texts: dict[int, str] = {}
        for ids in chunks(rows[:, 1].tolist()):
            texts.update(Tweet.objects.filter(pk__in=ids).values_list("pk", "text"))
        progress.report(TITLE)
        in_order = [texts.get(pk, "") for pk in rows[:, 1].tolist()]
        taken_texts = list(taken.order_by("-pk").values_list("tweet__text", flat=True)[:POOL])
        chosen = choose(found, in_order, size, getattr(load_estimator(model), "text_vectors", None), taken_texts)
        batch = _store(project, rows[chosen, 0].tolist(), model, progress)
    return {"batch": batch.pk, "items": batch.entries.count()}


def _pool(project: Project, taken: QuerySet[Item]) -> np.ndarray:
    """Rows of item, tweet and target: one of each set of copies that could teach a model something new."""
    tested = project.items.filter(entries__batch__is_test=True).values("tweet__group_key")
    # Group keys are hashes, so the lowest are a fair sample, and much the same one next time.
    items = project.items.exclude(tweet__group_key__in=tested).order_by("tweet__group_key", "tweet__is_retweet", "pk")
    seen, pool = set(taken.values_list("tweet__group_key", "target_id")), []
    rows = items.values_list("tweet__group_key", "pk", "tweet_id", "target_id")
    for group, pk, tweet_id, target_id in rows.iterator():
        if (group, target_id) not in seen:
            seen.add((group, target_id))
            pool.append((pk, tweet_id, target_id))
            if len(pool) == POOL:
                break
    if not pool:
        raise UserError("Every item, or a copy of it, has an answer or is in a batch, so there is nothing to pick.")
    return np.array(pool)


@transaction.atomic
def _store(project: Project, item_ids: list[int], model: Model, progress: Progress) -> Batch:
    first, used = f"Picked by {model}", set(project.batches.values_list("name", flat=True))
    names = chain([first], (f"{first} ({number})" for number in count(2)))
    batch = batch_of_items(project, item_ids, name=next(name for name in names if name not in used))
    progress.save_checkpoint(batch=batch.pk)
    return batch
