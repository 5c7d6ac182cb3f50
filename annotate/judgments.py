"""Record what people say about an item."""

from collections.abc import Iterable
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from annotate.final_labels import refresh_final_labels
from annotate.labelling.missing import recount_missing
from annotate.models import Annotator, Decision, Item, Judgment, Membership, Project, Role
from annotate.prepared import prepared

history_of = prepared(lambda item, annotator: Judgment.objects.filter(item=item, annotator=annotator).order_by("pk"))
_with_key = prepared(lambda key: Judgment.objects.filter(request_key=key))
_annotators = prepared(lambda project, user: Annotator.objects.filter(project=project, user=user))
_locked = prepared(
    lambda project, pk: Item.objects.filter(project=project, pk=pk).select_for_update().values_list("model_shown")
)
_standing = prepared(lambda items: Decision.objects.filter(item__in=items, is_outdated=False).values_list("id"))
_examples = prepared(lambda item: Decision.objects.filter(item=item, is_example=True).values_list("id"))


def annotator_for(project: Project, user: User) -> Annotator:
    """The name that this account answers under. It never takes over the answers of an imported namesake."""
    if found := _annotators(project.pk, user.pk):
        return found[0]
    # An import of this project's export would take two names that differ only in case for one.
    taken = {name.casefold() for name in (Annotator.IMPORTED, *project.annotators.values_list("name", flat=True))}
    names = (user.username, *(f"{user.username} ({number})" for number in range(2, len(taken) + 3)))
    name = next(name for name in names if name.casefold() not in taken)
    return Annotator.objects.get_or_create(project=project, user=user, defaults={"name": name})[0]


def record_judgment(project: Project, item_id: int, annotator: Annotator, label: str, **details: Any) -> Judgment:
    """Make this the annotator's current answer. `details` are further fields of Judgment."""
    with transaction.atomic(savepoint=False):
        model_shown = _lock_item(project, item_id)
        if (key := details.get("request_key")) and (retried := _with_key(key.hex)):
            return retried[0]
        history = history_of(item_id, annotator.pk)
        is_blind = not (
            details.get("suggestion")
            or (model_shown and _can_review(project, annotator))
            or any(each.suggestion for each in history)
            or _examples(item_id)
        )
        if history:
            own = Judgment.objects.filter(item_id=item_id, annotator=annotator)
            own.update(is_current=False, **({"is_blind": False} if is_blind else {}))
        judgment = Judgment.objects.create(
            project=project, item_id=item_id, annotator=annotator, label=label, is_blind=is_blind, **details
        )
        if any(each.is_current and (each.label, each.purpose) == (label, judgment.purpose) for each in history):
            refresh_final_labels(project, [item_id])  # It may now be blind, but is no news to an adjudicator.
        else:
            _answer_changed(project, judgment)
    return judgment


def withdraw_judgment(project: Project, item_id: int, annotator: Annotator) -> None:
    """Leave the annotator with no answer on the item. The history stays, and so does an earlier blind answer."""
    with transaction.atomic(savepoint=False):
        _lock_item(project, item_id)
        own = Judgment.objects.filter(item_id=item_id, annotator=annotator)
        if withdrawn := own.current().first():
            own.current().update(is_current=False, **({} if _examples(item_id) else {"is_blind": False}))
            own.filter(is_blind=False).update(is_withdrawn=True)
            if withdrawn.purpose == Judgment.Purpose.LABEL:
                Decision.objects.filter(item_id=item_id).update(lost_an_answer=True)
            _answer_changed(project, withdrawn)


def _answer_changed(project: Project, changed: Judgment) -> None:
    if changed.purpose == Judgment.Purpose.LABEL:
        answers_changed(project, [changed.item_id])
    else:
        recount_missing([changed.item_id])  # The item may have stopped being gold since it was dealt.


def answers_changed(project: Project, item_ids: list[int]) -> None:
    """For a chunk of items, in the transaction that changed their answers."""
    if _standing(item_ids):
        Decision.objects.filter(item_id__in=item_ids).update(is_outdated=True)
    refresh_final_labels(project, item_ids)


def record_decision(project: Project, item_id: int, adjudicator: Annotator, label: str, note: str = "") -> Decision:
    with transaction.atomic(savepoint=False):
        is_blind = not _lock_item(project, item_id)
        decision = Decision.objects.create(
            project=project, item_id=item_id, adjudicator=adjudicator, label=label, note=note, is_blind=is_blind
        )
        refresh_final_labels(project, [item_id])
    return decision


def note_model_shown(item_ids: Iterable[int]) -> None:
    """Call where a page shows a model's answer on these items. What reviewers say next feeds training only."""
    unseen = Item.objects.filter(pk__in=list(item_ids), model_shown=False)
    if unseen.exists():  # Spares most page views the write lock.
        unseen.update(model_shown=True)


def _lock_item(project: Project, item_id: int) -> bool:
    """Make other writers on this item wait. Returns whether a model's answer on it was shown."""
    if not (found := _locked(project.pk, item_id)):
        raise Item.DoesNotExist
    return found[0][0]


def _can_review(project: Project, annotator: Annotator) -> bool:
    return Membership.objects.filter(project=project, user=annotator.user_id, role__gte=Role.ADJUDICATOR).exists()
