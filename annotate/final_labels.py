"""From an item's answers and decisions to its final label."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from django.db import transaction

from annotate.bulk import chunks, update_rows
from annotate.labelling.missing import recount_missing
from annotate.labels import NEGATIVE, POSITIVE
from annotate.models import Decision, Item, Judgment, Project
from annotate.prepared import prepared

COLUMNS = ("final_label", "final_source", "blind_label", "answer_count", "disagreement")

_answers = prepared(
    lambda items: Judgment.objects.filter(item__in=items, purpose=Judgment.Purpose.LABEL).values_list(
        "item_id", "label", "is_current", "is_blind"
    )
)
_decisions = prepared(
    lambda items: Decision.objects.filter(item__in=items).order_by("pk").values_list("item_id", "label", "is_blind")
)


def consensus(answers: list[str], rule: str) -> tuple[str, str]:
    """The label and where it came from. A tie has neither."""
    if len(answers) == 1:
        return answers[0], Item.Source.SINGLE.value
    ranked = Counter(answers).most_common(2)
    if len(ranked) == 1:
        return ranked[0][0], Item.Source.UNANIMOUS.value
    if ranked and rule == Project.Rule.MAJORITY and ranked[0][1] > ranked[1][1]:
        return ranked[0][0], Item.Source.MAJORITY.value
    return "", ""


def disagreement(answers: list[str]) -> float:
    """The mean over pairs of answers: 1 for positive against negative, a half for any other difference."""
    if len(answers) < 2:
        return 0.0
    counts = Counter(answers)
    differing_pairs = (len(answers) ** 2 - sum(count**2 for count in counts.values())) / 2
    return (differing_pairs + counts[POSITIVE] * counts[NEGATIVE]) / (len(answers) * (len(answers) - 1))


def first_labels(answers: list[str], rule: str) -> tuple[str, str, str, int, float]:
    """The COLUMNS of an item that is stored together with its first answers."""
    label, source = consensus(answers, rule)
    return label, source, label, len(answers), disagreement(answers)


def refresh_final_labels(project: Project, item_ids: Iterable[int]) -> None:
    """Call after any change to these items' judgments or decisions, in the same transaction."""
    for chunk in chunks(item_ids):
        with transaction.atomic(savepoint=False):
            update_rows(Item, COLUMNS, _rows(chunk, project.final_label_rule))
            recount_missing(chunk)


def _rows(item_ids: list[int], rule: str) -> list[tuple[str, str, str, int, float, int]]:
    current: dict[int, list[str]] = defaultdict(list)
    blind: dict[int, list[str]] = defaultdict(list)
    for item_id, label, is_current, is_blind in _answers(item_ids):
        if is_current:
            current[item_id].append(label)
        if is_blind:
            blind[item_id].append(label)

    decided: dict[int, str] = {}
    decided_blind: dict[int, str] = {}
    for item_id, label, is_blind in _decisions(item_ids):
        decided[item_id] = label
        if is_blind:
            decided_blind[item_id] = label

    rows = []
    for item_id in item_ids:
        answers = current[item_id]
        label, source = consensus(answers, rule)
        if item_id in decided:
            label, source = decided[item_id], Item.Source.ADJUDICATED.value
        blind_label = decided_blind.get(item_id) or consensus(blind[item_id], rule)[0]
        rows.append((label, source, blind_label, len(answers), disagreement(answers), item_id))
    return rows


def set_final_label_rule(project: Project, rule: str) -> None:
    with transaction.atomic():
        project.final_label_rule = rule
        project.save(update_fields=["final_label_rule"])
        disputed = project.items.filter(disagreement__gt=0).values_list("pk", flat=True)
        # Blind answers can differ where the current ones agree.
        revised = project.judgments.filter(is_blind=True, is_current=False).values_list("item_id", flat=True)
        refresh_final_labels(project, sorted({*disputed, *revised}))
