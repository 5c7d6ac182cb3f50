"""The labelled items of a file that is declared a random sample, as a closed batch."""

from typing import Any

from django.db import transaction
from django.db.models import Max, Q

from annotate.bulk import chunks, insert_rows
from annotate.models import Batch, BatchItem, Import
from annotate.sampling import Frame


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
        first = _start_of_wave(source, batch)
        items = source.project.items.filter(pk__gte=first)
        earlier = BatchItem.objects.filter(batch__project=source.project, batch__frame__isnull=False, item__gte=first)
        earlier = earlier.exclude(item__in=batch.entries.values("item_id")).filter(batch_id__lt=batch.pk)
        size = items.count() - earlier.values("item_id").distinct().count()
        last = items.aggregate(last=Max("pk"))["last"]
        batch.frame = Frame(first_item_id=first, last_item_id=last, target_ids=[], stratify_by="", sizes={"": size})
        batch.save(update_fields=["frame"])
        batch.entries.update(chance=drawn / size)


def _start_of_wave(source: Import, batch: Batch) -> int:
    """New tweets that come with a sample of their own are a wave: its labels say nothing of what was sampled before.

    Returns its first item's id, or 0 for a sample of the whole project.
    """
    others = source.project.batches.filter(frame__isnull=False).exclude(source__job_id=source.job_id)
    frames: list[Any] = list(others.values_list("frame", flat=True))
    reach = max((frame["last_item_id"] for frame in frames if not frame["target_ids"]), default=0)
    has_own_frame = source.project.items.filter(pk__gt=reach, answer_count=0).exists()
    return reach + 1 if reach and has_own_frame and not batch.entries.filter(item__lte=reach).exists() else 0
