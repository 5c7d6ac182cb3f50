"""Declare targets, and keep their items in step with their names."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse

from annotate.bulk import chunks, delete_rows, insert_rows, listed, update_rows
from annotate.corpus.totals import refresh_totals
from annotate.files.erasing import erased
from annotate.mentions import MentionFinder, name_key
from annotate.models import BatchItem, Decision, Item, Judgment, Project, Target
from annotate.turns import in_turns
from annotate.words import Span
from jobs import running
from jobs.errors import Cancelled, UserError
from jobs.models import Job
from jobs.progress import Progress

MAX_NAME_LENGTH = 200
MAX_ALIASES = 200
CHUNK = 2000
DELETED_AT_ONCE = 500


def declare_target(project: Project, name: str, aliases: Iterable[str] = ()) -> tuple[Target, bool]:
    """Declare a target, or give one more aliases. If that changed anything, follow it with `find_mentions`."""
    name = _checked(name)
    with transaction.atomic():
        target, _ = project.targets.get_or_create(key=name_key(name), defaults={"name": name})
        before = (target.is_declared, target.aliases)
        set_aliases(target, [*target.aliases, *aliases])
    return target, (target.is_declared, target.aliases) != before


def set_aliases(target: Target, aliases: Iterable[str]) -> None:
    by_key = {target.key: target.name}
    for alias in aliases:
        if alias.strip():
            by_key.setdefault(name_key(alias), _checked(alias))
    if len(by_key) - 1 > MAX_ALIASES:
        raise UserError(f"A target can have at most {MAX_ALIASES} aliases.")
    target.aliases, target.is_declared = list(by_key.values())[1:], True
    target.save(update_fields=["aliases", "is_declared"])


def _checked(name: str) -> str:
    name = " ".join(name.split())
    if not name:
        raise UserError("A target needs a name.")
    if len(name) > MAX_NAME_LENGTH:
        raise UserError(f"A target's name or alias can have at most {MAX_NAME_LENGTH} characters.")
    return name


def start_finding(project: Project, target: Target) -> Job:
    title, next_url = f"Finding mentions of {target.name}", reverse("targets", args=[project.slug])
    arguments = {"project_id": project.pk, "target_ids": [target.pk]}
    return running.start_anew(find_mentions, project.pk, title, next_url=next_url, **arguments)


def find_mentions(progress: Progress, *, project_id: int, target_ids: list[int]) -> dict[str, Any]:
    """A job: search every stored tweet for these targets. Its result has the number of `items` added."""
    project = Project.objects.get(pk=project_id)
    tweets = project.tweets.filter(is_context=False).order_by("pk").values_list("pk", "text")
    state = {"after": 0, "searched": 0, "items": 0, "removed": 0} | progress.checkpoint.get("mentions", {})
    try:
        while chunk := list(tweets.filter(pk__gt=state["after"])[:CHUNK]):
            progress.report("Finding mentions", state["searched"], project.tweet_count)
            # Read again for each chunk, since the owner may edit or delete a target meanwhile.
            for target in project.targets.filter(pk__in=target_ids):
                finder = MentionFinder(target.names)
                added, removed = _store_mentions(target, {pk: finder.find(text) for pk, text in chunk})
                state |= {"items": state["items"] + added, "removed": state["removed"] + removed}
            state |= {"after": chunk[-1][0], "searched": state["searched"] + len(chunk)}
            progress.save_checkpoint(mentions=state)
    finally:
        if state["removed"]:
            erased.send(Project, project=project, tweet_ids=[])
        refresh_totals(project)
    return {"items": state["items"]}


@transaction.atomic
def _store_mentions(target: Target, found: dict[int, list[Span]]) -> tuple[int, int]:
    """Returns how many items were added, and how many rows removed."""
    # One writer at a time for each target, or two jobs could add the same item.
    if not Target.objects.select_for_update().filter(pk=target.pk).exists():
        return 0, 0
    items = target.items.filter(tweet_id__in=list(found))
    changed, unmentioned, lost = [], [], []
    for item_id, tweet_id, stored, is_given in items.values_list("pk", "tweet_id", "spans", "is_given"):
        spans = found.pop(tweet_id)
        if stored and not spans:
            lost.append(item_id)
        if not spans and not is_given:
            unmentioned.append(item_id)
        elif spans and spans != [tuple(span) for span in stored]:
            changed.append((json.dumps(spans), item_id))
    update_rows(Item, ["spans"], changed)
    # Their like are about to go, unless files named every item. So those that a sample keeps stand for no others.
    if lost and target.items.filter(is_given=False).exists():
        BatchItem.objects.filter(item__in=lost, chance__isnull=False).update(chance=1)
    removed, _ = Item.objects.filter(
        pk__in=unmentioned, judgments=None, decisions=None, entries=None, gold=None
    ).delete()
    added = [(target.project_id, tweet_id, target.pk, json.dumps(spans)) for tweet_id, spans in found.items() if spans]
    insert_rows(Item, ("project_id", "tweet_id", "target_id", "spans"), added)
    return len(added), removed


def start_deleting(project: Project, target: Target) -> Job:
    _refuse_if_labelled(target)
    title, next_url = f"Deleting {target.name}", reverse("targets", args=[project.slug])
    return running.start(
        remove_target, project.pk, title, next_url=next_url, project_id=project.pk, target_id=target.pk
    )


def delete_target(project: Project, target: Target) -> None:
    """The same job in this process, for a caller who needs the target gone on return."""
    _refuse_if_labelled(target)
    running.run_here(remove_target, project.pk, f"Deleting {target.name}", project_id=project.pk, target_id=target.pk)


def remove_target(progress: Progress, *, project_id: int, target_id: int) -> dict[str, Any]:
    """A job. A cancel is not heeded, since it would leave half. A label that arrives meanwhile does stop it."""
    project = Project.objects.get(pk=project_id)
    try:
        if target := project.targets.filter(pk=target_id).first():
            _refuse_if_labelled(target)
            item_ids = list(target.items.order_by("pk").values_list("pk", flat=True))
            for number, pks in enumerate(in_turns(chunks(item_ids, DELETED_AT_ONCE))):
                with suppress(Cancelled):
                    progress.report("Deleting items", number * DELETED_AT_ONCE, len(item_ids))
                with transaction.atomic():
                    _delete_unlabelled(target, Item.objects.filter(pk__in=pks))
            with transaction.atomic():
                _delete_unlabelled(target, target.items.all())  # An import may have added some meanwhile.
                target.delete()
    finally:
        refresh_totals(project)
        erased.send(Project, project=project, tweet_ids=[])
    return {}


def _delete_unlabelled(target: Target, items: QuerySet[Item]) -> None:
    # An answer takes its item's lock too, so none can come between the check and the deletion.
    for pks in chunks(list(items.select_for_update().values_list("pk", flat=True))):
        _refuse_if_labelled(target, pks)
        delete_rows(Item, pks)


def _refuse_if_labelled(target: Target, item_ids: list[int] | None = None) -> None:
    among = Q(item__target=target) if item_ids is None else Q(item__in=listed(item_ids))
    if Judgment.objects.filter(among).exists() or Decision.objects.filter(among).exists():
        raise UserError(f"{target.name} has labels, so it cannot be deleted.")
