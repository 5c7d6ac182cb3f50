"""The figures at the top of the Graph page."""

from math import ceil
from typing import Any

from annotate.labels import SENTIMENTS
from annotate.models import Project
from graph.filters import ChangeFilter
from graph.models import Change
from graph.relaxation.relations import Family, Relation

# A lone neighbour that moves no log-odds by this much has no bearing worth a colour.
SLIGHT = 0.1


def overview(project: Project, chosen: ChangeFilter) -> dict[str, Any]:
    summary, changed = chosen.summary, chosen.count()
    items = summary.item_count or 1
    families = [
        {"family": family, **found, "share": found["items"] / items, "changed": chosen.count(family=family.key)}
        for family in Family
        if (found := summary.families[family.key])["items"] or family <= Family.REPLY
    ]
    return {
        "changed": changed,
        "changed_share": changed / items,
        "linked_share": summary.linked_count / items,
        "outcomes": {outcome: chosen.count(outcome=outcome) for outcome in Change.Outcome.values},
        "gain": {end: value and 100 * value for end, value in summary.gain.get("accuracy", {}).items()},
        "families": families,
        "any_in_use": any(row["strength"] for row in families),
        "matrix": _matrix(chosen),
        "bearings": [
            (r, [_favoured(row) for row in summary.bearings[r.key]])
            for r in sorted(Relation, key=lambda relation: relation.family)
            if r.key in summary.bearings and not r.crosses_targets
        ],
        "targets": project.targets.filter(pk__in={row[0] for row in summary.totals}).order_by("key"),
        "count": chosen.count(**chosen.wanted),
    }


def _matrix(chosen: ChangeFilter) -> list[tuple[str, list[dict[str, Any]]]]:
    counts = {(old, new): chosen.count(old=old, new=new) for old in SENTIMENTS for new in SENTIMENTS}
    most = max(counts.values()) or 1

    def cell(old: str, new: str) -> dict[str, Any]:
        count = counts[old, new]
        return {"new": new, "direction": f"{old}-{new}", "count": count, "heat": ceil(5 * count / most)}

    return [(old, [cell(old, new) for new in SENTIMENTS]) for old in SENTIMENTS]


def _favoured(pushes: list[float]) -> tuple[str, float]:
    """The label that gains most, and its gain in log-odds on the one that loses most."""
    spread = max(pushes) - min(pushes)
    return (SENTIMENTS[pushes.index(max(pushes))] if spread >= SLIGHT else ""), spread
