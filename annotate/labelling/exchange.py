"""One round trip of the labelling page: save what was done, and deal what comes next."""

from collections.abc import Callable
from dataclasses import dataclass
from math import isfinite
from typing import Any
from uuid import UUID

import orjson
from django.db import transaction
from django.utils.crypto import salted_hmac

from annotate.labelling import queue
from annotate.labelling.actions import ANSWER, SKIP, UNDO, Action, perform
from annotate.labelling.cards import cards
from annotate.labelling.guidelines import as_html, current_guideline
from annotate.labels import ANSWERS
from annotate.models import Annotator, Project
from jobs.errors import UserError

MAX_ACTIONS = 100
MAX_HELD = 500
MAX_NOTE_LENGTH = 2000
MAX_MARKED_WORDS = 2000


def _is_id(value: Any) -> bool:
    return type(value) is int and 0 <= value < 2**63


def _is_list(value: Any, longest: int, is_member: Callable[[Any], bool]) -> bool:
    return isinstance(value, list) and len(value) <= longest and all(map(is_member, value))


def _is_key(value: Any) -> bool:
    return isinstance(value, str) and len(value) == 32 and not value.strip("0123456789abcdef")


_ACTION_FIELDS: dict[str, Callable[[Any], bool]] = {
    "kind": lambda value: value in (ANSWER, SKIP, UNDO),
    "key": _is_key,
    "item": _is_id,
    "label": lambda value: value in ANSWERS,
    "note": lambda value: isinstance(value, str) and len(value) <= MAX_NOTE_LENGTH and "\0" not in value,
    "words": lambda value: _is_list(value, MAX_MARKED_WORDS, lambda span: _is_list(span, 2, _is_id)),
    "seconds": lambda value: type(value) in (int, float) and isfinite(value) and value >= 0,
    "guideline": _is_id,
    "undoes": _is_key,
}
_MESSAGE_FIELDS: dict[str, Callable[[Any], bool]] = {
    "signature": lambda value: isinstance(value, str),
    "tab": _is_key,
    "actions": lambda value: _is_list(value, MAX_ACTIONS, lambda action: isinstance(action, dict)),
    "held": lambda value: _is_list(value, MAX_HELD, _is_id),
    "guideline": _is_id,
    "wants_progress": lambda value: isinstance(value, bool),
    "is_leaving": lambda value: isinstance(value, bool),
}


@dataclass(frozen=True)
class Message:
    signature: str
    tab: str
    actions: tuple[dict[str, Any], ...] = ()
    held: tuple[int, ...] = ()  # The unanswered items that the page has, in its order.
    guideline: int | None = None
    wants_progress: bool = False
    is_leaving: bool = False


def signature(project: Project, annotator: Annotator) -> str:
    """Names the owner of unsent answers, which may outlast a login, or even an installation, in a shared browser."""
    return salted_hmac("outbox", f"{project.created_at.timestamp()} {annotator.pk}", algorithm="sha1").hexdigest()[:16]


def read_message(body: bytes) -> Message:
    try:
        fields = orjson.loads(body)
    except orjson.JSONDecodeError as error:
        raise UserError(f"The request is not JSON: {error}.") from error
    return Message(**_checked(fields, _MESSAGE_FIELDS, "signature", "tab"))


def exchange(project: Project, annotator: Annotator, message: Message) -> dict[str, Any]:
    """`results` has one entry for each action. One that is refused holds up none of the others."""
    tab, hand = UUID(message.tab), []
    with transaction.atomic():
        batches = queue.lock_open_batches(project)
        results = [_attempt(project, annotator, fields) for fields in message.actions]
        if message.is_leaving:
            queue.release(annotator, tab)
        else:
            hand = queue.Dealer(project, annotator, batches).deal(message.held, tab)
    reply: dict[str, Any] = {
        "results": results,
        "hand": [lease.item_id for lease in hand],
        "cards": cards(project, annotator, [lease for lease in hand if lease.item_id not in message.held]),
    }
    if (guideline := current_guideline(project)).pk != message.guideline:
        reply["guideline"] = {"id": guideline.pk, "version": guideline.version, "html": as_html(guideline.text)}
    if message.wants_progress:
        answered = annotator.judgments.current().count()
        reply["progress"] = {"answered": answered, "left": queue.items_left(project, annotator)}
    return reply


def _attempt(project: Project, annotator: Annotator, fields: dict[str, Any]) -> dict[str, Any]:
    try:
        required = ("kind", "key", "item", *(["label"] if fields.get("kind") == ANSWER else []))
        values = _checked(fields, _ACTION_FIELDS, *required)
        values.update((name, UUID(values[name])) for name in ("key", "undoes") if name in values)
        feedback = perform(project, annotator, Action(**values))
    except UserError as error:
        return {"refused": str(error)}
    return {"feedback": feedback} if feedback else {}


def _checked(fields: Any, rules: dict[str, Callable[[Any], bool]], *required: str) -> dict[str, Any]:
    """The fields that have a rule and are not null."""
    if not isinstance(fields, dict):
        raise UserError("The request should be one JSON object.")
    given = {name: fields[name] for name in rules if fields.get(name) is not None}
    for name in (*required, *given):
        if name not in given or not rules[name](given[name]):
            raise UserError(f"The field “{name}” is missing, too long or malformed.")
    return given
