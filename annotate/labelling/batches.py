"""Make batches, and say how many answers their items need. `plan` holds further fields of Batch."""

import random
import secrets
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from django.db import transaction
from django.db.models import Max, Min, QuerySet

from annotate.bulk import CHUNK, chunks, insert_rows, update_rows
from annotate.labelling.missing import recount_missing
from annotate.models import Batch, BatchItem, Item, Numbering, Project
from annotate.sampling import BY_META, Frame, stratum_of
from jobs.errors import UserError

MAX_SIZE = 200_000
FIRST_SIZE, FIRST_OVERLAP_PERCENT = 400, 20

# An entry's item, group, chance, stratum and copies.
Entry = tuple[int, int, float | None, str, int]


def draw_random(
    project: Project,
    size: int,
    *,
    target_ids: Sequence[int] = (),
    stratify_by: str = "",
    in_proportion: bool = False,
    seed: int | None = None,
    **plan: Any,
) -> Batch:
    """At most `size` of the items that no random batch has yet. Strata get equal numbers unless `in_proportion`."""
    from annotate.labelling import drawing

    earlier = list(project.batches.filter(frame__isnull=False).values_list("pk", flat=True))
    last_item_id = project.items.aggregate(last=Max("pk"))["last"] or 0
    items = project.items.filter(pk__lte=last_item_id, **({"target_id__in": target_ids} if target_ids else {}))
    codes: dict[str, int] = {}
    taken = _batched(BatchItem.objects.filter(batch_id__in=earlier))
    left = (row for row in _candidates(items, stratify_by, codes) if row[1:3] not in taken)
    candidates = drawing.distinct(left)
    sizes = Counter(candidates["stratum"].tolist())
    if not sizes:
        raise UserError("Every item is already in a random sample." if taken else "There is no item to draw from.")
    if len(sizes) > size:
        raise UserError(f"There are {len(sizes):,} strata, too many for {size:,} items: each needs at least one.")

    counts = dict(zip(sizes, drawing.allocate(list(sizes.values()), size, in_proportion=in_proportion), strict=True))
    seed, names = _seed(seed), list(codes)
    entries = [
        (item, group, counts[stratum] / sizes[stratum], names[stratum], copies)
        for item, group, _, _, stratum, copies in drawing.draw(candidates, counts, seed).tolist()
    ]
    frame = Frame(
        last_item_id=last_item_id,
        target_ids=list(target_ids),
        stratify_by=stratify_by,
        sizes={names[stratum]: count for stratum, count in sizes.items()},
    )
    with transaction.atomic():
        Project.objects.select_for_update(no_key=True).get(pk=project.pk)
        if project.batches.filter(frame__isnull=False).exclude(pk__in=earlier).exists():
            raise UserError("Another sample was drawn a moment ago. Look at it before you draw again.")
        kind = "Test set" if plan.get("is_test") else "Batch" if plan.get("shows_suggestions") else "Random sample"
        plan["name"] = plan.get("name") or f"{kind} {Numbering.take_next(project.pk, 'sample')}"
        # Answers that follow a suggestion are no use to scores or shares, so such a batch claims no part of the frame.
        return _store(project, entries, frame=None if plan.get("shows_suggestions") else frame, seed=seed, **plan)


def draw_first_sample(project: Project) -> Batch:
    """A start that suits most studies."""
    answers = answers_to_start_with(project)
    return draw_random(
        project, FIRST_SIZE, answers=answers, overlap_percent=FIRST_OVERLAP_PERCENT, overlap_answers=answers + 1
    )


def answers_to_start_with(project: Project) -> int:
    """One, unless every item came with labels: a batch would then be finished before it began."""
    if project.items.filter(answer_count=0).exists():
        return 1
    return int(project.items.aggregate(least=Min("answer_count"))["least"] or 0) + 1


def batch_of_search(
    project: Project, items: QuerySet[Item], *, size: int | None = None, seed: int | None = None, **plan: Any
) -> Batch:
    """The first `size` of these items in random order, or all. It is no sample of the project."""
    from annotate.labelling import drawing

    seed = _seed(seed)
    chosen = drawing.shuffled(drawing.distinct(_candidates(items, "", {})), seed)[:size]
    return _store_once(project, chosen[["item", "group", "target"]].tolist(), seed=seed, **plan)


def batch_of_items(project: Project, item_ids: Sequence[int], **plan: Any) -> Batch:
    """These items in this order, except that the targets of one tweet come together."""
    fields = ("pk", "tweet__group_key", "target_id")
    found = {row[0]: row for ids in chunks(item_ids) for row in project.items.filter(pk__in=ids).values_list(*fields)}
    by_group: dict[int, list[tuple[int, int, int]]] = {}
    for row in filter(None, map(found.get, item_ids)):
        by_group.setdefault(row[1], []).append(row)
    return _store_once(project, [row for rows in by_group.values() for row in rows], **plan)


@transaction.atomic
def change_plan(batch: Batch) -> None:
    """Save the batch, and bring its items in line with its numbers of answers and checks."""
    _check(batch)
    batch.save()
    columns = ("pk", "position", "item_id", "answers_wanted", "item__answer_count")
    entries: list[Any] = list(batch.entries.order_by("position", "item_id").values_list(*columns, named=True))
    needs = list(_needs(batch, [entry.position for entry in entries]))
    wanted, claims = sorted(answers for answers, _ in needs), [entry.answers_wanted for entry in entries]
    if sorted(claims) != wanted:
        # The overlap goes first to the items that have its answers already, or a smaller one would ask for more.
        claims = [min(max(entry.item__answer_count, batch.answers), batch.overlap_answers) for entry in entries]
    order = sorted(range(len(entries)), key=lambda at: (claims[at], needs[at][0]))
    rows = [(answers, needs[at][1], entries[at].pk) for at, answers in zip(order, wanted, strict=True)]
    update_rows(BatchItem, ("answers_wanted", "check_follows"), rows)
    _recount(entry.item_id for entry in entries)


@transaction.atomic
def delete_batch(batch: Batch) -> None:
    if batch.source_id or batch.judgments.exists():
        raise UserError("This batch has answers, which scores and shares rely on. Pause it instead.")
    batch.delete()


def _seed(given: int | None) -> int:
    return secrets.randbelow(1_000_000) if given is None else given


def _candidates(items: QuerySet[Item], stratify_by: str, codes: dict[str, int]) -> Iterator[tuple[int, ...]]:
    """Among copies, one that has answers comes first, then an original. Fills `codes` with each stratum's number."""
    fields = ["pk", "tweet__group_key", "target_id", "answer_count", "tweet__is_retweet"]
    rows = items.values_list(*fields, *(["tweet__meta"] if stratify_by.startswith(BY_META) else []))
    for item, group, target, answers, is_retweet, *meta in rows.iterator(CHUNK):
        stratum = stratum_of(stratify_by, target, meta[0] if meta else {})
        yield item, group, target, is_retweet - 2 * answers, codes.setdefault(stratum, len(codes))


def _batched(entries: QuerySet[BatchItem]) -> dict[tuple[int, ...], int]:
    """The item that stands for each group and target."""
    rows = entries.values_list("item__tweet__group_key", "item__target_id", "item_id")
    return {(group, target): item for group, target, item in rows}


def _store_once(project: Project, rows: list[tuple[int, int, int]], **plan: Any) -> Batch:
    """Where a copy of an item is in a batch already, that copy is the one to label."""
    if not rows:
        raise UserError("No item matches, so there is nothing to label.")
    standing = _batched(BatchItem.objects.filter(batch__project=project))
    groups = {standing.setdefault((group, target), item): group for item, group, target in rows}
    return _store(project, [(item, group, None, "", 1) for item, group in groups.items()], **plan)


@transaction.atomic
def _store(project: Project, entries: Sequence[Entry], **fields: Any) -> Batch:
    if len(entries) > MAX_SIZE:
        raise UserError(f"That is {len(entries):,} items, and a batch holds at most {MAX_SIZE:,}.")
    batch = Batch(project=project, original_size=len(entries), **fields)
    _check(batch)
    batch.save()
    tweets = groupby(entries, key=lambda entry: entry[1])
    placed = sorted((position, entry) for position, (_, siblings) in enumerate(tweets) for entry in siblings)
    needs = _needs(batch, [position for position, _ in placed])
    insert_rows(
        BatchItem,
        ("batch_id", "position", "item_id", "chance", "stratum", "copies", "answers_wanted", "check_follows"),
        [
            (batch.pk, position, item, chance, stratum, copies, *need)
            for (position, (item, _, chance, stratum, copies)), need in zip(placed, needs, strict=True)
        ],
    )
    _recount(entry[0] for entry in entries)
    return batch


def _check(batch: Batch) -> None:
    if batch.is_test and batch.shows_suggestions:
        raise UserError("A test set must be labelled blind, so it cannot show suggestions.")
    if batch.is_test and not batch.is_random:
        raise UserError("A test set must be a random sample, or its scores would say nothing of the other tweets.")
    if batch.overlap_percent and batch.overlap_answers <= batch.answers:
        raise UserError("The overlap must go to more people than the other items do.")


def _needs(batch: Batch, positions: list[int]) -> Iterator[tuple[int, bool]]:
    """Each entry's number of answers, and whether a check follows it.

    The overlap is spread evenly, so that agreement can be read from the first hour. Checks are not, and follow no
    seed, so that nobody can count their way to one.
    """
    chance = random.Random()
    for index, position in enumerate(positions):
        overlaps = index * batch.overlap_percent % 100 < batch.overlap_percent
        ends_tweet = positions[index + 1 : index + 2] != [position]
        check_follows = ends_tweet and chance.randrange(100) < batch.check_percent
        yield batch.overlap_answers if overlaps else batch.answers, check_follows


def _recount(item_ids: Iterable[int]) -> None:
    for chunk in chunks(item_ids):
        recount_missing(chunk)
