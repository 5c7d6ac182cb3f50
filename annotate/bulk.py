"""Writes of many rows, about ten times as fast as through model instances."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from django.db import connection, transaction
from django.db.models import CASCADE, Model
from django.db.models.expressions import RawSQL

# Well under the number of parameters that one statement may have on either database.
CHUNK = 5000
# SQLite opens every index anew for each statement, so long ones are twice as fast. It also keeps each one that it has
# compiled, so there are few lengths.
STATEMENT_ROWS = (1000, 30, 1)


def chunks[T](values: Iterable[T], size: int = CHUNK) -> Iterator[list[T]]:
    iterator = iter(values)
    while chunk := list(islice(iterator, size)):
        yield chunk


def listed(values: Sequence[Any]) -> RawSQL:
    """For `__in`. It spares the ORM's look at each value, which takes longer than the query."""
    return RawSQL(", ".join(["%s"] * len(values)), values)


def insert_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Values go to the driver as they are: JSON as text, times through `connection.ops.adapt_datetimefield_value`."""
    table, names = model._meta.db_table, ", ".join(map(connection.ops.quote_name, columns))
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {table} ({names}) FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            left, places = list(rows), f"({', '.join(['%s'] * len(columns))})"
            for size in STATEMENT_ROWS:
                whole = len(left) - len(left) % size
                if values := [list(chain.from_iterable(some)) for some in chunks(left[:whole], size)]:
                    cursor.executemany(f"INSERT INTO {table} ({names}) VALUES {', '.join([places] * size)}", values)
                left = left[whole:]


def update_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Each row holds the columns' new values, then its id."""
    assignments = ", ".join(f"{connection.ops.quote_name(column)} = %s" for column in columns)
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {model._meta.db_table} SET {assignments} WHERE id = %s", list(rows))


def insert_and_number(model: type[Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> Sequence[int]:
    """As `insert_rows`, and returns the new rows' ids."""
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            numbering = "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)"
            cursor.execute(numbering, [model._meta.db_table, len(rows)])
            ids = [pk for (pk,) in cursor.fetchall()]
            insert_rows(model, ("id", *columns), ((pk, *row) for pk, row in zip(ids, rows, strict=True)))
            return ids
        # Nobody else writes during a transaction, so the ids follow one another.
        insert_rows(model, columns, rows)
        last = cursor.execute("SELECT last_insert_rowid()").fetchone()[0]
        return range(last - len(rows) + 1, last + 1)


def delete_rows(model: type[Model], pks: Sequence[int]) -> None:
    """Delete a chunk of rows and all that depends on them. Django would first load each one that has dependents."""
    if not pks:
        return
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        for relation in _relations_to(model):
            dependents = relation.related_model._base_manager.filter(**{f"{relation.field.name}__in": listed(pks)})
            if _relations_to(relation.related_model):
                for some in chunks(list(dependents.values_list("pk", flat=True))):
                    delete_rows(relation.related_model, some)
            else:
                dependents.delete()
        cursor.execute(f"DELETE FROM {model._meta.db_table} WHERE id IN ({listed(pks).sql})", pks)


def _relations_to(model: type[Model]) -> list[Any]:
    """Those that cascade. The database refuses to delete a row that any other still points to."""
    return [each for each in model._meta.get_fields(include_hidden=True) if getattr(each, "on_delete", None) is CASCADE]
