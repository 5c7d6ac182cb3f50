"""How far the batches have come, and what each person has done."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Count, Max, Q, Sum, Value
from django.db.models.functions import Least

from annotate.labelling.gold import Accuracy, gold_accuracy
from annotate.labels import ANSWERS
from annotate.models import Annotator, Batch, BatchItem, Judgment, Lease, Project

# A longer look at one item is a break, and counts as this long.
LONGEST_SECONDS = 120.0


@dataclass(frozen=True)
class BatchProgress:
    batch: Batch
    items: int = 0
    items_waiting: int = 0
    answers_wanted: int = 0
    answers_missing: int = 0

    @property
    def items_done(self) -> int:
        return self.items - self.items_waiting

    @property
    def answers_given(self) -> int:
        return self.answers_wanted - self.answers_missing


@dataclass
class PersonProgress:
    annotator: Annotator
    labels: Counter[str] = field(default_factory=Counter)
    timed: int = 0
    seconds: float = 0.0
    last_at: datetime | None = None
    notes: int = 0
    skipped: int = 0
    checks: Accuracy | None = None
    practice: Accuracy | None = None

    @property
    def answered(self) -> int:
        return self.labels.total()

    @property
    def per_hour(self) -> float | None:
        return 3600 * self.timed / self.seconds if self.seconds else None

    @property
    def mix(self) -> list[int]:
        return [self.labels[answer] for answer in ANSWERS]

    @property
    def shares(self) -> list[tuple[str, float]]:
        return [(answer, self.labels[answer] / (self.answered or 1)) for answer in ANSWERS]


def batch_progress(batches: list[Batch]) -> list[BatchProgress]:
    waiting = Q(missing__gt=0)
    totals = BatchItem.objects.filter(batch__in=batches).values("batch_id").order_by()
    totals = totals.annotate(
        total=Count("pk"),
        waiting=Count("pk", filter=waiting),
        wanted=Sum("answers_wanted"),
        lacking=Sum("missing", filter=waiting, default=0),
    )
    by_batch = {row[0]: row[1:] for row in totals.values_list("batch_id", "total", "waiting", "wanted", "lacking")}
    return [BatchProgress(batch, *by_batch.get(batch.pk, ())) for batch in batches]


def people_progress(project: Project) -> list[PersonProgress]:
    """Busiest first. Counts and pace leave out practice and checks."""
    people = {annotator.pk: PersonProgress(annotator) for annotator in project.annotators.order_by("name")}
    answers = project.judgments.current().filter(purpose=Judgment.Purpose.LABEL, annotator__in=people)
    rows = answers.values_list("annotator_id", "label").order_by()
    for who, label, count, timed, seconds, last_at, notes in rows.annotate(
        count=Count("pk"),
        timed=Count("seconds"),
        spent=Sum(Least("seconds", Value(LONGEST_SECONDS)), filter=Q(seconds__isnull=False), default=0),
        last_at=Max("created_at"),
        notes=Count("pk", filter=~Q(note="")),
    ):
        person = people[who]
        person.labels[label] = count
        person.timed, person.seconds, person.notes = (
            person.timed + timed,
            person.seconds + seconds,
            person.notes + notes,
        )
        person.last_at = max(last_at, person.last_at or last_at)
    skips = Lease.objects.filter(annotator__in=people, is_skipped=True).values_list("annotator_id")
    skipped = dict(skips.annotate(Count("pk")).order_by())
    checks, practice = gold_accuracy(project), gold_accuracy(project, Judgment.Purpose.PRACTICE)
    for who, person in people.items():
        person.skipped, person.checks, person.practice = skipped.get(who, 0), checks.get(who), practice.get(who)
    active = [each for each in people.values() if each.answered or each.skipped or each.checks or each.practice]
    return sorted(active, key=lambda person: -person.answered)
