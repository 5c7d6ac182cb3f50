"""Page through a list by key, so that the last page costs what the first does."""

from collections.abc import Callable
from dataclasses import dataclass
from math import isfinite
from typing import Any

from django.core.exceptions import BadRequest
from django.db.models import Model, Q, QuerySet
from django.http import QueryDict

PAGE_SIZE = 50
# The first and the last of a stretch of primary keys.
Keys = tuple[int, int]
ALL_KEYS = (0, 2**63 - 1)
NEARBY = 10_000
# In a project with more tweets, a page is shown first and fetches its exact counts afterwards.
COUNTED_AT_ONCE = 2 * NEARBY


@dataclass(frozen=True)
class Page[M: Model]:
    rows: list[M]
    before: str  # The cursor of the previous page, or "" where there is none.
    after: str


def page_by_key[M: Model](
    rows: QuerySet[M], query: QueryDict, order: tuple[str, ...] = ("pk",), size: int = PAGE_SIZE
) -> Page[M]:
    """`order` names numeric attributes of the rows, "-" for descending, and ends with a unique one."""
    is_backwards = bool(query.get("before"))
    cursor = query.get("before") or query.get("after")
    fields = [name.lstrip("-") for name in order]
    descends = [name.startswith("-") != is_backwards for name in order]
    if cursor:
        rows = rows.filter(_beyond(fields, descends, _values(cursor, len(order))))
    found = list(rows.order_by(*("-" * down + field for field, down in zip(fields, descends, strict=True)))[: size + 1])
    has_more, shown = len(found) > size, found[:size]
    if is_backwards:
        shown.reverse()
    has_previous, has_next = (has_more, True) if is_backwards else (bool(cursor), has_more)

    def cursor_at(row: M) -> str:
        return "_".join(repr(getattr(row, field)) for field in fields)

    return Page(
        shown, cursor_at(shown[0]) if shown and has_previous else "", cursor_at(shown[-1]) if shown and has_next else ""
    )


def page_nearby[M: Model](
    rows_within: Callable[[Keys], QuerySet[M]], query: QueryDict, first_key: int, size: int = PAGE_SIZE
) -> Page[M]:
    """For filters that cost as much as they match: one that matches much fills the page from the nearest keys."""
    cursor = query.get("before") or query.get("after")
    start = max(int(_values(cursor, 1)[0]) if cursor else 0, first_key)
    if query.get("before"):
        page = page_by_key(rows_within((start - NEARBY, start)), query, size=size)
        return page if page.before else page_by_key(rows_within((first_key, start)), query, size=size)
    page = page_by_key(rows_within((start, min(start + NEARBY, ALL_KEYS[1]))), query, size=size)
    return page if page.after else page_by_key(rows_within((start, ALL_KEYS[1])), query, size=size)


def _values(cursor: str, expected: int) -> list[float]:
    try:
        values = [int(part) if part.lstrip("-").isdigit() else float(part) for part in cursor.split("_")]
        if len(values) == expected and all(isfinite(value) and abs(value) < 2**63 for value in values):
            return values
    except ValueError, OverflowError:
        pass
    raise BadRequest("The page in this address is not one of this list.")


def _beyond(fields: list[str], descends: list[bool], values: list[Any]) -> Q:
    past = Q(**{f"{fields[0]}__{'lt' if descends[0] else 'gt'}": values[0]})
    if len(fields) == 1:
        return past
    # The outer bound is what lets an index start at the cursor.
    from_here = Q(**{f"{fields[0]}__{'lte' if descends[0] else 'gte'}": values[0]})
    return from_here & (past | _beyond(fields[1:], descends[1:], values[1:]))
