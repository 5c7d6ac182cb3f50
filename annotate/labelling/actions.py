"""What an annotator does to an item. Any run of actions may arrive twice, and the second time changes nothing."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.utils import timezone

from annotate.judgments import history_of, record_judgment, withdraw_judgment
from annotate.models import Annotator, GoldItem, Guideline, Judgment, Lease, Marks, Project, Tweet
from annotate.prepared import prepared
from annotate.words import word_spans
from jobs.errors import UserError

ANSWER, SKIP, UNDO = "answer", "skip", "undo"

_leases = prepared(lambda item, annotator: Lease.objects.filter(item=item, annotator=annotator))
_guidelines = prepared(lambda project, pk: Guideline.objects.filter(project=project, pk=pk).values_list("id"))


@dataclass(frozen=True)
class Action:
    kind: str
    key: UUID
    item: int
    label: str = ""
    note: str = ""
    words: list[list[int]] | None = None
    seconds: float | None = None
    guideline: int | None = None  # The id of the version that the page showed.
    undoes: UUID | None = None  # The key of an answer.


def perform(project: Project, annotator: Annotator, action: Action) -> dict[str, Any]:
    """Call in a transaction. Returns the feedback on a practice answer, and nothing for any other."""
    if action.kind == SKIP:
        leases = annotator.leases.filter(item_id=action.item)
        leases.update(is_skipped=True, note=action.note, expires_at=timezone.now())
    elif action.kind == UNDO:
        _undo(project, annotator, action)
    elif (judgment := _answer(project, annotator, action)).purpose == Judgment.Purpose.PRACTICE:
        return dict(GoldItem.objects.filter(item_id=judgment.item_id).values("label", "explanation").first() or {})
    return {}


def _answer(project: Project, annotator: Annotator, action: Action) -> Judgment:
    history = history_of(action.item, annotator.pk)
    for judgment in history:
        # In practice the first answer stands, since the right one is then shown.
        if judgment.request_key == action.key or judgment.purpose == Judgment.Purpose.PRACTICE:
            return judgment
    lease = next(iter(_leases(action.item, annotator.pk)), None)
    if not (dealt := lease or (history[-1] if history else None)):
        raise UserError("This item was not dealt to you, or has been deleted.")
    if action.words is not None:
        _save_marks(project, annotator, action.item, action.words)
    if lease:
        lease.delete()
    is_known = action.guideline and _guidelines(project.pk, action.guideline)
    return record_judgment(
        project,
        action.item,
        annotator,
        action.label,
        note=action.note,
        seconds=action.seconds,
        request_key=action.key,
        guideline_id=action.guideline if is_known else None,
        batch_id=dealt.batch_id,
        purpose=dealt.purpose,
        suggestion=dealt.suggestion,
    )


def _save_marks(project: Project, annotator: Annotator, item_id: int, words: list[list[int]]) -> None:
    tweet_id, text = Tweet.objects.values_list("pk", "text").get(items=item_id)
    marked = set(map(tuple, words))
    if not marked <= set(word_spans(text)):
        raise UserError("The marks are not whole words of this tweet.")
    fields = {"project": project, "words": sorted(marked), "source": None}
    Marks.objects.update_or_create(tweet_id=tweet_id, annotator=annotator, defaults=fields)


def _undo(project: Project, annotator: Annotator, action: Action) -> None:
    """Only the answer that it names: a late or repeated undo must not take back a newer one."""
    answers = annotator.judgments.current()
    undone = answers.filter(item_id=action.item, request_key=action.undoes).select_related("item").first()
    if not (action.undoes and undone) or undone.purpose == Judgment.Purpose.PRACTICE:
        return
    withdraw_judgment(project, action.item, annotator)
    if not answers.filter(item__tweet=undone.item.tweet_id).exists():
        annotator.marks.filter(tweet=undone.item.tweet_id, source=None).delete()
    dealt = {"batch_id": undone.batch_id, "purpose": undone.purpose, "suggestion": undone.suggestion}
    Lease.objects.update_or_create(
        item_id=action.item, annotator=annotator, defaults=dealt | {"expires_at": timezone.now()}
    )
