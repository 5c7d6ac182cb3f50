"""Which labels are a random sample of the project, and how much each weighs."""

from collections import Counter
from dataclasses import dataclass
from math import prod
from typing import Any, NotRequired, TypedDict

from django.db.models import Count, Max, Q, QuerySet

from annotate.models import Batch, BatchItem, Judgment, Project

BY_TARGET, BY_META = "target", "meta:"
# With this part of a batch answered, it matters little in what order.
NEARLY_DONE = 0.95
# The entries that agree in these were drawn alike.
PART = ("batch_id", "stratum", "chance")


class Frame(TypedDict):
    """What a random batch was drawn from. A later batch draws only from what earlier ones left."""

    last_item_id: int  # Items added after this one had no chance.
    first_item_id: NotRequired[int]  # Nor had those before this one, which an earlier sample covers.
    target_ids: list[int]  # Empty for every target.
    stratify_by: str  # "", BY_TARGET, or BY_META and a column's name.
    sizes: dict[str, int]  # How many could be drawn in each stratum.


@dataclass(frozen=True, slots=True)
class SampledLabel:
    item_id: int
    label: str  # The blind label: any of the five answers.
    chance: float  # Of being drawn and labelled, over all the batches asked for.
    copies: int


def stratum_of(stratify_by: str, target_id: int, meta: dict[str, Any]) -> str:
    if stratify_by == BY_TARGET:
        return str(target_id)
    return str(meta.get(stratify_by.removeprefix(BY_META), "")) if stratify_by else ""


def in_frame(frame: Frame, item_id: int, target_id: int) -> bool:
    is_within = frame.get("first_item_id", 0) <= item_id <= frame["last_item_id"]
    return is_within and (not frame["target_ids"] or target_id in frame["target_ids"])


def reached_entries(batches: QuerySet[Batch]) -> QuerySet[BatchItem]:
    """The entries of these random batches, up to the place that the labelling of each has reached.

    Some items further on have labels already, from a file, a search or a model's pick. Those are no random part.
    """
    counts = batches.annotate(
        drawn=Count("entries"), waiting=Count("entries", filter=Q(entries__item__answer_count=0))
    ).values_list("pk", "source_id", "drawn", "waiting")
    reached = Q(pk__in=())
    for batch_id, source_id, drawn, waiting in counts:
        if source_id or drawn - waiting >= NEARLY_DONE * drawn:
            reached |= Q(batch_id=batch_id)
            continue
        in_turn = Judgment.objects.filter(
            Q(batch_id=batch_id) | Q(batch=None, source=None),
            purpose=Judgment.Purpose.LABEL,
            item__entries__batch_id=batch_id,
        )
        if (last := in_turn.aggregate(last=Max("item__entries__position"))["last"]) is not None:
            reached |= Q(batch_id=batch_id, position__lte=last)
    return BatchItem.objects.filter(reached)


def sampled_labels(project: Project, *, test_only: bool = False) -> list[SampledLabel]:
    """The blind labels of the project's random batches.

    A batch is labelled in random order, so the part of a stratum that has labels is itself a random sample, and its
    chance follows from how many there are so far. That holds too where items have been deleted since the draw.
    """
    batches = project.batches.filter(frame__isnull=False, **({"is_test": True} if test_only else {}))
    frames: dict[int, Any] = dict(batches.values_list("pk", "frame"))
    needs_meta = any(frame["stratify_by"].startswith(BY_META) for frame in frames.values())
    entries = reached_entries(batches).filter(batch_id__in=frames).exclude(item__blind_label="").order_by("item_id")
    fields = [*PART, "item_id", "item__target_id", "item__blind_label", "copies"]
    rows = list(entries.values_list(*fields, *(["item__tweet__meta"] if needs_meta else [])))
    labelled = Counter(row[: len(PART)] for row in rows)
    parts = BatchItem.objects.filter(batch_id__in=frames).values_list(*PART).annotate(Count("pk")).order_by("-chance")
    chances, of_strata = {}, {}
    for batch_id, stratum, drawn, size in parts:  # A stratum's lowest chance comes last, and is that of its draw.
        part = batch_id, stratum, drawn
        chances[part] = of_strata[batch_id, stratum] = drawn * labelled[part] / size

    sample = {}
    for batch_id, stratum, drawn, item_id, target_id, label, copies, *meta in rows:
        elsewhere = (
            of_strata.get((other, stratum_of(frame["stratify_by"], target_id, meta[0] if meta else {})), 0.0)
            for other, frame in frames.items()
            if other != batch_id and in_frame(frame, item_id, target_id)
        )
        escaping = prod(1 - chance for chance in (chances.get((batch_id, stratum, drawn), 0.0), *elsewhere))
        sample[item_id] = SampledLabel(item_id, label, 1 - escaping, copies)
    return list(sample.values())
