"""Deal items to annotators, so that nobody collides and nothing is left out."""

import secrets
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby
from typing import Any, NamedTuple
from uuid import UUID

from django.conf import settings
from django.db import connection
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from annotate.bulk import listed
from annotate.models import Annotator, Batch, BatchItem, Judgment, Lease, Project
from annotate.prepared import prepared

Purpose = Judgment.Purpose

# An open page renews its leases four times in this span.
LEASE_TIME = timedelta(seconds=80)
HAND_SIZE = 5
# Near the end of a batch a hand is at most this fraction of what is free, so that others get some.
FAIR_SHARE = 4

# Plain SQL, since every key press runs it and the ORM would take longer to write it than the database to run it.
_UNANSWERED = """NOT EXISTS (
    SELECT 1 FROM annotate_judgment own WHERE own.item_id = entry.item_id AND own.annotator_id = %s AND own.is_current
)"""
_WAITING = f"FROM annotate_batchitem entry WHERE entry.missing > 0 AND {_UNANSWERED}"
_FREE = """entry.missing > (
    SELECT COUNT(*) FROM annotate_lease other
    WHERE other.item_id = entry.item_id AND other.annotator_id <> %s AND other.expires_at > %s
)"""
_OWN_LEASE = "SELECT 1 FROM annotate_lease own WHERE own.item_id = entry.item_id AND own.annotator_id = %s"


class OpenBatch(NamedTuple):
    pk: int
    shows_suggestions: bool


@prepared
def _open_batches(project: int) -> QuerySet[Batch, tuple[int, bool]]:
    batches = Batch.objects.filter(project=project, is_open=True).select_for_update(no_key=True)
    return batches.order_by("-pk").values_list("id", "shows_suggestions")


@prepared
def _leases(annotator: int, held: list[int]) -> QuerySet[Lease]:
    return Lease.objects.filter(Q(is_skipped=False) | Q(item__in=held), annotator=annotator).order_by("pk")


def lock_open_batches(project: Project) -> list[OpenBatch]:
    """Newest first. Until the transaction ends, nobody else is dealt from them."""
    return [OpenBatch(*row) for row in _open_batches(project.pk)]


@dataclass
class Dealer:
    project: Project
    annotator: Annotator
    batches: list[OpenBatch]

    def deal(self, held: Sequence[int], tab: UUID) -> list[Lease]:
        """The annotator's hand: those of `held` that may still be answered, then practice, then the newest batch."""
        gold = _unanswered_gold(self.project, self.annotator)
        earlier = _leases(self.annotator.pk, list(held))
        valid = self._still_valid(earlier, gold)
        if void := [each.pk for each in earlier if each.item_id not in valid and each.expires_at > timezone.now()]:
            Lease.objects.filter(pk__in=void).update(expires_at=timezone.now())
        hand = {item: valid[item] for item in held if item in valid}
        self._top_up(hand, valid, gold)

        # A suggestion that was once shown stays on record, whichever batch deals the item next.
        suggestions = self._suggestions([lease for item, lease in hand.items() if item not in held])
        suggestions |= {lease.item_id: lease.suggestion for lease in earlier if lease.suggestion}
        for item, lease in hand.items():
            lease.pk, lease.annotator, lease.tab, lease.is_skipped = None, self.annotator, tab, False
            lease.expires_at, lease.suggestion = timezone.now() + LEASE_TIME, suggestions.get(item, "")
        return Lease.objects.bulk_create(
            hand.values(),
            update_conflicts=True,
            unique_fields=["item", "annotator"],
            update_fields=["batch", "purpose", "suggestion", "tab", "expires_at", "is_skipped"],
        )

    def _top_up(self, hand: dict[int, Lease], valid: dict[int, Lease], gold: dict[int, bool]) -> None:
        def add(item_id: int, batch_id: int | None, purpose: str) -> None:
            hand[item_id] = Lease(item_id=item_id, batch_id=batch_id, purpose=purpose)

        def take_back(batch_id: int | None) -> None:
            # In their old order: a check that vanished on reload would give itself away.
            hand.update((item, lease) for item, lease in valid.items() if lease.batch_id == batch_id)

        skipped = set(self.annotator.leases.filter(is_skipped=True).values_list("item_id", flat=True)) if gold else ()
        undealt = [item for item in gold if item not in valid and item not in skipped]
        practice, checks = [item for item in undealt if gold[item]], [item for item in undealt if not gold[item]]
        take_back(None)
        while practice and len(hand) < HAND_SIZE:
            add(practice.pop(0), None, Purpose.PRACTICE)
        for batch in self.batches:
            if len(hand) >= HAND_SIZE:
                return
            take_back(batch.pk)
            free = self._free(batch.pk)
            size = min(max(len(free) // FAIR_SHARE, 2), HAND_SIZE)
            for _, siblings in groupby([row for row in free if row[0] not in hand], key=lambda row: row[1]):
                if len(hand) >= size:
                    return
                for item, _, check_follows in siblings:
                    add(item, batch.pk, Purpose.LABEL)
                    if check_follows and checks:
                        add(checks.pop(secrets.randbelow(len(checks))), batch.pk, Purpose.GOLD)

    def _still_valid(self, leases: list[Lease], gold: dict[int, bool]) -> dict[int, Lease]:
        """Those that could be dealt afresh, brought up to date with what the owner has changed since."""
        open_ids = [batch.pk for batch in self.batches]
        wanted_by: dict[int, list[int]] = defaultdict(list)
        if leases and open_ids:
            leased = listed([lease.item_id for lease in leases])
            for item, batch_id in self._select("item_id, batch_id", f"entry.item_id IN ({leased.sql})", *leased.params):
                wanted_by[item] += [batch_id] if batch_id in open_ids else []
        valid = {}
        for lease in leases:
            if batch_ids := wanted_by[lease.item_id]:
                lease.batch_id = lease.batch_id if lease.batch_id in batch_ids else max(batch_ids)
                lease.purpose = Purpose.LABEL
            elif gold.get(lease.item_id):
                lease.batch_id, lease.purpose = None, Purpose.PRACTICE
            elif lease.item_id in gold and lease.batch_id in open_ids:
                lease.purpose = Purpose.GOLD
            else:
                continue
            valid[lease.item_id] = lease
        return valid

    def _free(self, batch_id: int) -> list[Any]:
        rest = f"entry.batch_id = %s AND NOT EXISTS ({_OWN_LEASE} AND own.is_skipped) ORDER BY position, item_id"
        limit = HAND_SIZE * FAIR_SHARE
        return self._select("item_id, position, check_follows", f"{rest} LIMIT {limit}", batch_id, self.annotator.pk)

    def _select(self, columns: str, rest: str, *values: int) -> list[Any]:
        with connection.cursor() as cursor:
            query = f"SELECT {columns} {_WAITING} AND {_FREE} AND {rest}"
            cursor.execute(query, [self.annotator.pk, self.annotator.pk, _now(), *values])
            return list(cursor.fetchall())

    def _suggestions(self, hand: list[Lease]) -> dict[int, str]:
        suggesting = {batch.pk for batch in self.batches if batch.shows_suggestions}
        if not (item_ids := {lease.item_id for lease in hand if lease.batch_id in suggesting}):
            return {}
        # A suggestion would spoil the blind answer that a sample still waits for.
        sampled = BatchItem.objects.filter(item_id__in=item_ids, missing__gt=0, batch__frame__isnull=False)
        return suggested_labels(self.project, list(item_ids - set(sampled.values_list("item_id", flat=True))))


def suggested_labels(project: Project, item_ids: list[int]) -> dict[int, str]:
    labels: dict[int, str] = import_string(settings.SUGGESTED_LABELS)(project, item_ids)
    return labels


def release(annotator: Annotator, tab: UUID) -> None:
    """Give back what a closing tab held. Its successor, after a reload, may already have taken the items over."""
    annotator.leases.filter(tab=tab).update(expires_at=timezone.now())


def offer_skipped_again(annotator: Annotator) -> None:
    annotator.leases.update(is_skipped=False)


def items_left(project: Project, annotator: Annotator) -> int:
    """Counts the checks to come, so that it falls by one after any answer and shows nobody which was a check."""
    held = annotator.leases.filter(is_skipped=False, expires_at__gt=timezone.now())
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT COUNT(DISTINCT item_id), COUNT(*) FILTER (WHERE check_follows) {_WAITING} "
            f"AND NOT EXISTS ({_OWN_LEASE} AND (own.is_skipped OR own.expires_at > %s)) "
            "AND entry.batch_id IN (SELECT id FROM annotate_batch WHERE project_id = %s AND is_open)",
            [annotator.pk, annotator.pk, _now(), project.pk],
        )
        waiting, places_for_checks = cursor.fetchone()
    dealt = set((held | annotator.leases.filter(is_skipped=True)).values_list("item_id", flat=True))
    gold = [is_practice for item, is_practice in _unanswered_gold(project, annotator).items() if item not in dealt]
    return int(held.count() + waiting + gold.count(True) + min(gold.count(False), places_for_checks))


def _unanswered_gold(project: Project, annotator: Annotator) -> dict[int, bool]:
    """Whether each is for practice."""
    with connection.cursor() as cursor:
        query = f"SELECT item_id, is_practice FROM annotate_golditem entry WHERE project_id = %s AND {_UNANSWERED}"
        cursor.execute(f"{query} ORDER BY id", [project.pk, annotator.pk])
        return {item: bool(is_practice) for item, is_practice in cursor.fetchall()}


def _now() -> Any:
    return connection.ops.adapt_datetimefield_value(timezone.now())
