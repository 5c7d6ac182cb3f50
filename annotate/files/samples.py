"""The labelled items of a file that is declared a random sample, as a closed batch."""

from typing import Any

from django.db import transaction
from django.db.models import Max, Min, Q

from annotate.bulk import chunks, insert_rows
from annotate.models import Batch, BatchItem, Import
from annotate.sampling import Frame

# Of a wave. With fewer, the new items are only a sample, with a few blanks.
LEAST_UNLABELLED = 0.1


def add_to_sample(source: Import, item_ids: list[int]) -> None:
    """Items that an earlier batch drew stay in that one, so that importing a file twice adds nothing."""
    is_test = source.sample == Import.Sample.TEST
    defaults = {"project": source.project, "name": source.file_name[:200], "is_test": is_test, "is_open": False}
    batch, _ = source.batches.get_or_create(defaults=defaults)
    drawn = Q(batch__frame__isnull=False, **({"batch__is_test": True} if is_test else {})) | Q(batch=batch)
    for pks in chunks(item_ids):
        taken = set(BatchItem.objects.filter(drawn, item_id__in=pks).values_list("item_id", flat=True))
        last = batch.entries.order_by("-pk").values_list("position", flat=True)[:1]
        fresh = enumerate((pk for pk in pks if pk not in taken), last[0] + 1 if last else 0)
        insert_rows(BatchItem, ("batch_id", "position", "item_id"), [(batch.pk, *entry) for entry in fresh])


@transaction.atomic
def close_sample(source: Import) -> None:
    """Once all the files are in, so that the frame holds the unlabelled tweets that came with the sample."""
    for batch in source.batches.all():
        if not (drawn := batch.entries.count()):
            batch.delete()
            continue
        newest = source.project.items.aggregate(last=Max("pk"))["last"]
        first, last = _wave(source, batch, newest) or (0, newest)
        items = source.project.items.filter(pk__range=(first, last))
        earlier = BatchItem.objects.filter(batch__project=source.project, batch__frame__isnull=False)
        earlier = earlier.filter(batch_id__lt=batch.pk, item__pk__range=(first, last))
        taken = earlier.exclude(item__in=batch.entries.values("item_id")).values("item_id").distinct()
        size = items.count() - taken.count()
        batch.frame = Frame(first_item_id=first, last_item_id=last, target_ids=[], stratify_by="", sizes={"": size})
        batch.original_size = drawn
        batch.save(update_fields=["frame", "original_size"])
        batch.entries.update(chance=drawn / size)


def _wave(source: Import, batch: Batch, newest: int) -> tuple[int, int] | None:
    """New tweets that come with a sample of their own are a wave, whose labels say nothing of the other tweets.

    Returns the first and last item id of the wave that holds the whole batch, if one does.
    """
    others = source.project.batches.filter(frame__isnull=False).exclude(source__job_id=source.job_id)
    targets = set(batch.entries.values_list("item__target_id", flat=True).distinct())
    frames: list[Any] = list(others.values_list("frame", flat=True))
    spans = [
        (frame.get("first_item_id", 0), frame["last_item_id"])
        for frame in frames
        if targets <= set(frame["target_ids"] or targets)
    ]
    if not spans:
        return None
    lowest, highest = batch.entries.aggregate(lowest=Min("item_id"), highest=Max("item_id")).values()
    if lowest > (reach := max(last for _, last in spans)):
        since = source.project.items.filter(pk__gt=reach)
        return (reach + 1, newest) if since.filter(answer_count=0).count() >= LEAST_UNLABELLED * since.count() else None
    holding = [(first, last) for first, last in spans if first <= lowest and highest <= last]
    has_waves = any(first for first, _ in spans)
    return min(holding, key=lambda span: span[1] - span[0]) if holding and has_waves else None
