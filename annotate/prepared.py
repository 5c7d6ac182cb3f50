"""Reads that every key press makes. The ORM takes longer to write such a query than the database to run it."""

from collections.abc import Callable
from functools import lru_cache, wraps
from itertools import count
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import QuerySet

from annotate.bulk import listed
from annotate.models.lookups import is_too_large

# Each length of a list is a statement of its own. With more values than this, writing it is not the cost.
MOST_VALUES = 20


class _Place(NamedTuple):
    number: int


def prepared[Row](build: Callable[..., QuerySet[Any, Row]]) -> Callable[..., list[Row]]:
    """Write the query's SQL once, and return its rows for any arguments: ids, strings, or lists of them.

    `build` may only hand its arguments to filters. It selects one model's objects, or a `values_list` of numbers,
    strings and booleans.
    """

    @lru_cache
    def statement(sizes: tuple[int, ...]) -> tuple[QuerySet[Any, Row], str, tuple[Any, ...]]:
        places = map(_Place, count())
        query = build(*(listed([next(places) for _ in range(size)]) for size in sizes))
        return query, *query.query.sql_with_params()

    @wraps(build)
    def rows(*arguments: Any) -> list[Row]:
        lists = [each if isinstance(each, list) else [each] for each in arguments]
        values = [value for each in lists for value in each]
        if not all(lists) or len(values) > MOST_VALUES or any(map(is_too_large, values)):
            return list(build(*arguments))
        query, sql, written = statement(tuple(map(len, lists)))
        given = [values[each.number] if isinstance(each, _Place) else each for each in written]
        if not query.query.values_select:
            return list(query.model.objects.raw(sql, given))
        with connection.cursor() as cursor:
            cursor.execute(sql, given)
            return list(cursor.fetchall())

    return rows
