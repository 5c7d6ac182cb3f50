"""Write a run: a model's pass over every item, or a revision of one. Each resumes from its last chunk."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import closing

import numpy as np
from django.db import transaction
from django.db.models import Count, F, Max

from annotate.bulk import CHUNK, chunks, insert_rows
from annotate.labels import CODES, SENTIMENTS
from annotate.models import Item
from classify.linguistics import parses
from classify.models import PROBABILITIES, Model, Prediction, Run, RunTotal
from classify.training import questions
from classify.training.held_out import LABELS, arrays_of
from classify.training.parse_cache import SHARD
from classify.training.predicting import answer_batches
from classify.training.publishing import drafting, publish
from classify.training.training_data import NO_LABEL
from jobs.errors import Interrupted, UserError
from jobs.models import Chunk
from jobs.progress import Progress
from jobs.sharing import Turns, share_out

__all__ = ["classify_text", "derive", "drafting", "load", "publish", "store_totals", "sum_up"]

COLUMNS = ("run_id", "item_id", "target_id", "text_label", "label", *PROBABILITIES, "confidence")
# A few seconds of work, so that workers end close together.
ITEMS_PER_CHUNK = 1000


def classify_text(model: Model, progress: Progress) -> Run:
    """A draft run of the text model over the items that its project has now. Other workers may share the work."""
    last_item_id = model.project.items.aggregate(last=Max("pk"))["last"] or 0
    run = _draft(progress, model, None, last_item_id)
    share_out(progress, "Classifying", classify_chunks, _plan(run), run_id=run.pk, parser=parses.version())
    return sum_up(run)


def _plan(run: Run) -> Iterator[tuple[int, int, int]]:
    """Ranges of tweet ids, made of whole shards so that no two workers write one file of a cache."""
    items = run.project.items.filter(pk__lte=run.last_item_id)
    shards = items.annotate(shard=F("tweet_id") / SHARD).values_list("shard").annotate(Count("pk")).order_by("shard")
    first = last = size = 0
    for shard, count in shards:
        first, last, size = first if size else shard * SHARD, (shard + 1) * SHARD - 1, size + count
        if size >= ITEMS_PER_CHUNK:
            yield first, last, size
            size = 0
    if size:
        yield first, last, size


def classify_chunks(turns: Turns, *, run_id: int, parser: str) -> None:
    if parser != parses.version():
        raise UserError("This run was begun with another parser or version of Towards. Classify again.")
    run, taken = Run.objects.get(pk=run_id), deque[Chunk]()
    # A job that fails or is cancelled disowns its draft, and then deletes it.
    draft = Run.objects.select_for_update(no_key=True).filter(pk=run_id, job_id__isnull=False)

    def asked() -> Iterator[list[questions.Question]]:
        for chunk in turns:
            taken.append(chunk)
            tweets = run.project.tweets.filter(pk__range=(chunk.first, chunk.last)).order_by("pk")
            found = questions.of_tweets(tweets.values_list("pk", flat=True))
            yield [item for item in found if (item.item_id or 0) <= run.last_item_id]

    with closing(answer_batches(run.model, asked())) as batches:
        for batch, found in batches:
            item_ids = [question.item_id or 0 for question in batch]
            with transaction.atomic():
                if not draft.exists():
                    raise Interrupted
                if turns.finish(taken.popleft()):
                    # Tweets may have been erased since they were read.
                    targets = _targets(item_ids)
                    labels = zip(item_ids, LABELS[found.argmax(axis=1)].tolist(), strict=True)
                    _insert(run, item_ids, found, {pk: (targets[pk], label) for pk, label in labels if pk in targets})


def _targets(item_ids: list[int]) -> dict[int, int]:
    return dict(row for ids in chunks(item_ids) for row in Item.objects.filter(pk__in=ids).values_list("pk", "target"))


def derive(base: Run, item_ids: np.ndarray, probabilities: np.ndarray, progress: Progress) -> Run:
    """A draft run that gives the base's items, in ascending order, other probabilities."""
    run = _draft(progress, base.model, base, base.last_item_id)
    resume = int(np.searchsorted(item_ids, progress.checkpoint.get(f"run {run.pk}", 0), side="right"))
    for start in range(resume, len(item_ids), CHUNK):
        progress.report("Saving the labels", start, len(item_ids))
        chunk = item_ids[start : start + CHUNK].tolist()
        before = base.predictions.filter(item__gte=chunk[0], item__lte=chunk[-1])
        with transaction.atomic():
            progress.save_checkpoint(**{f"run {run.pk}": chunk[-1]})
            known = {row[0]: row[1:] for row in before.values_list("item_id", "target_id", "text_label")}
            _insert(run, chunk, probabilities[start : start + CHUNK], known)
    return sum_up(run)


def load(run: Run) -> tuple[np.ndarray, np.ndarray]:
    """The run's item ids in ascending order, and their probabilities."""
    rows = run.predictions.order_by("item_id").values_list("item_id", *PROBABILITIES)
    table = np.fromiter(rows.iterator(CHUNK), np.dtype((np.float64, 1 + len(PROBABILITIES))))
    return table[:, 0].astype(np.int64), table[:, 1:]


def store_totals(run: Run) -> None:
    counts: dict[int, dict[str, int]] = defaultdict(lambda: dict.fromkeys(SENTIMENTS, 0))
    for target_id, label, count in run.predictions.values_list("target_id", "label").annotate(Count("pk")).order_by():
        counts[target_id][label] = count
    run.item_count = sum(sum(of_target.values()) for of_target in counts.values())
    run.changed_count = run.predictions.exclude(label=F("text_label")).count()
    with transaction.atomic():
        run.totals.all().delete()
        rows = [(run.pk, target_id, *of_target.values()) for target_id, of_target in counts.items()]
        insert_rows(RunTotal, ("run_id", "target_id", *SENTIMENTS), rows)
        run.save(update_fields=["item_count", "changed_count"])


def _draft(progress: Progress, model: Model, base: Run | None, last_item_id: int) -> Run:
    same = {"job_id": progress.job.pk, "project_id": model.project_id, "model": model, "base": base}
    return Run.objects.get_or_create(defaults={"last_item_id": last_item_id}, **same)[0]


def _insert(run: Run, item_ids: Sequence[int], probabilities: np.ndarray, known: dict[int, tuple[int, str]]) -> None:
    """`known` holds the target and text label of each item that still exists."""
    labels = LABELS[probabilities.argmax(axis=1)].tolist()
    rows = zip(item_ids, labels, probabilities.tolist(), strict=True)
    insert_rows(
        Prediction, COLUMNS, [(run.pk, pk, *known[pk], label, *p, max(p)) for pk, label, p in rows if pk in known]
    )


def sum_up(run: Run) -> Run:
    """Store its totals and its scores."""
    store_totals(run)
    frozen = arrays_of(run.model)
    labels: dict[int, str] = {}
    for chunk in chunks(frozen.item_ids[frozen.scored].tolist()):
        labels.update(run.predictions.filter(item__in=chunk).values_list("item_id", "label"))
    run.scores = frozen.scores(np.array([CODES.get(labels.get(pk, ""), NO_LABEL) for pk in frozen.item_ids.tolist()]))
    run.save(update_fields=["scores"])
    return run
