"""Take an import back."""

from itertools import groupby, takewhile
from operator import attrgetter
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from annotate.bulk import chunks
from annotate.corpus.totals import refresh_totals
from annotate.files.erasing import delete_corpus_rows
from annotate.files.uploads import discard
from annotate.final_labels import refresh_final_labels
from annotate.models import Decision, Import, Judgment
from annotate.turns import in_turns
from jobs.errors import UserError
from jobs.progress import Progress


def obstacle(source: Import, *, by_repeats_too: bool = False) -> str:
    """Why the import cannot be undone, if it cannot. A later file that added nothing is no obstacle to its owner."""
    project = source.project
    # Ids follow the uploads, and files may be imported in another order.
    for later in _other_imports(source).order_by("-pk"):
        builds_on = later.receipt.get("builds_on", ())
        has_its_tweets = source.pk in builds_on and (by_repeats_too or later.receipt["added"] or later.batches.exists())
        # The first file of labels makes the items, on tweets that may have come from a third.
        if has_its_tweets or (builds_on and later.judgments.filter(item__source=source).exists()):
            return f"“{later.file_name}” was imported later and holds some of the same tweets. Undo that import first."
    on_its_items = Q(item__source=source) | Q(item__tweet__source=source)
    by_hand = (
        project.judgments.filter(on_its_items, source=None),
        project.decisions.filter(on_its_items),
        project.gold_items.filter(on_its_items),
        project.marks.filter(tweet__source=source, source=None),
    )
    return "Someone has labelled tweets from this import." if any(rows.exists() for rows in by_hand) else ""


def _other_imports(source: Import) -> QuerySet[Import]:
    return source.project.imports.exclude(pk=source.pk).exclude(state=Import.State.DRAFT)


def undo_import(progress: Progress, *, import_id: int) -> dict[str, Any]:
    """A job. It cannot be cancelled once begun, since half an import is of use to nobody."""
    if source := Import.objects.filter(pk=import_id).first():
        if reason := obstacle(source):
            raise UserError(reason)
        take_back(source, progress)
        discard(source)
    return {}


def take_back(source: Import, progress: Progress) -> None:
    """Leave the project as it was before the file, but for the targets that were declared with it."""
    project = source.project
    source.batches.all().delete()
    _withdraw_judgments(source)
    _withdraw_marks(source)
    own = source.tweets.filter(context_source=None)
    on_other_tweets = project.items.filter(
        Q(source=source) & ~Q(tweet__source=source) | Q(tweet__source=source, tweet__context_source__isnull=False)
    )
    delete_corpus_rows(
        project, list(own.values_list("pk", flat=True)), on_other_tweets.values_list("pk", flat=True), progress
    )
    with transaction.atomic():
        source.tweets.update(is_context=True, source=F("context_source"), context_source=None)
        project.targets.filter(is_declared=False, items=None).delete()
        project.annotators.filter(user=None, judgments=None, marks=None, decisions=None).delete()
        source.rejected_rows.all().delete()
        source.state, source.receipt = Import.State.DRAFT, {}
        source.save(update_fields=["state", "receipt"])
    refresh_totals(project)


def _withdraw_judgments(source: Import) -> None:
    """On items that stay, each annotator's answer from before becomes current again."""
    staying = source.judgments.exclude(item__source=source).values_list("item_id", flat=True).distinct()
    for item_ids in in_turns(chunks(list(staying), 1000)):
        with transaction.atomic():
            current, blind = _heirs(Judgment.objects.filter(item_id__in=item_ids), source)
            source.judgments.filter(item_id__in=item_ids).delete()
            Judgment.objects.filter(pk__in=current).update(is_current=True)
            Judgment.objects.filter(pk__in=blind).update(is_blind=True)
            _unflag_decisions(item_ids)
            refresh_final_labels(source.project, item_ids)


def _unflag_decisions(item_ids: list[int]) -> None:
    """Those whose items again have the answers that they had when decided."""
    later = Judgment.objects.filter(
        item=OuterRef("item"), purpose=Judgment.Purpose.LABEL, created_at__gt=OuterRef("created_at")
    )
    Decision.objects.filter(~Exists(later), item_id__in=item_ids, lost_an_answer=False).update(is_outdated=False)


def _heirs(judgments: QuerySet[Judgment], source: Import) -> tuple[list[int], list[int]]:
    """Which of these become current, and which blind, in place of the import's."""
    current, blind = [], []
    columns = ("pk", "item_id", "annotator_id", "source_id", "suggestion", "is_current", "is_blind", "is_withdrawn")
    ordered = judgments.order_by("item_id", "annotator_id", "pk").values_list(*columns, named=True)
    for _, history in groupby(ordered, attrgetter("item_id", "annotator_id")):
        earlier: list[Any] = []
        for judgment in history:
            if judgment.source_id != source.pk:
                earlier.append(judgment)
                continue
            if judgment.is_current:
                current += earlier[-1:]
            if judgment.is_blind:
                blind += _unprompted(earlier)[-1:]
    return [each.pk for each in current if not each.is_withdrawn], [each.pk for each in blind if not each.is_withdrawn]


def _unprompted(history: list[Any]) -> list[Any]:
    """Once an annotator has seen a suggestion, only a file can give them a blind answer again."""
    unseen = len(list(takewhile(lambda each: not each.suggestion, history)))
    return history[:unseen] + [each for each in history[unseen:] if each.source_id]


def _withdraw_marks(source: Import) -> None:
    # A history still names the imports that were undone since. Marks given by hand have no source.
    standing = {None, *_other_imports(source).values_list("pk", flat=True)}
    for marks in source.marks.exclude(history=[]):
        if earlier := [version for version in marks.history if version[0] in standing]:
            (marks.source_id, marks.words), marks.history = earlier[-1], earlier[:-1]
            marks.save()
    source.marks.all().delete()
