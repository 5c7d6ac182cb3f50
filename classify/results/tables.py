"""Shares and differences as plain rows, for CSV and for the `shares` command."""

from collections.abc import Iterable
from typing import Any

from annotate.files.writers import Table
from classify.estimation.intervals import Interval
from classify.results.breakdown import Breakdown, Comparison, OneTarget
from classify.results.groups import Group, Share


def _ends(interval: Interval | None) -> dict[str, float | None]:
    return interval._asdict() if interval else dict.fromkeys(Interval._fields)


def share_row(group: Group, share: Share) -> dict[str, Any]:
    return {
        "label": share.label,
        "count": share.items,
        "raw": share.raw,
        **_ends(share.interval),
        "method": group.method,
        "items": group.items,
        "sampled_labels": group.labels,
        "unsampled_items": group.unsampled,
    }


def as_values(breakdown: Breakdown) -> dict[str, list[dict[str, Any]]]:
    """The three sentiments' shares of each group, and apart from them those of the two other answers."""
    named = [(_names(breakdown, group), group) for group in breakdown.groups()]
    if isinstance(breakdown, OneTarget):
        named.insert(0, ({"target": breakdown.name}, breakdown.whole))
    return {
        "shares": [names | share_row(group, one) for names, group in named for one in group.shares],
        "left_out": [
            names | share_row(group, one) for names, group in named for one in (group.off_target, group.cannot_tell)
        ],
    }


def _names(breakdown: Breakdown, group: Group) -> dict[str, str]:
    if isinstance(breakdown, OneTarget):
        return {"target": breakdown.name, "group": group.name}
    return {"target": group.name}


def shares_table(breakdown: Breakdown) -> Table:
    groups = breakdown.groups()
    if isinstance(breakdown, OneTarget):
        split = {"target": breakdown.name, "split": breakdown.heading}
        named = [(split | {"split": "", "group": ""}, breakdown.whole)]
        named += [(split | {"group": group.name}, group) for group in groups]
    else:
        named = [({"target": group.name}, group) for group in groups]
    return _table(names | share_row(group, share) for names, group in named for share in group.answers)


def comparison_table(comparison: Comparison) -> Table:
    names = {"first": comparison.first.name, "second": comparison.second.name}
    return _table(names | {"label": gap.label, "raw": gap.raw} | _ends(gap.interval) for gap in comparison.gaps)


def _table(rows: Iterable[dict[str, Any]]) -> Table:
    rows = list(rows)
    return Table(list(rows[0]) if rows else ["target"], [list(row.values()) for row in rows])
