"""A number too large for any key matches no row, wherever a request put it.

Django sees to that for `pk=`, but not for foreign keys or `__in`, on which SQLite raises OverflowError.
"""

from typing import Any

from django.core.exceptions import EmptyResultSet
from django.db.models import ForeignKey, IntegerField
from django.db.models.fields.related_lookups import RelatedExact, RelatedIn
from django.db.models.lookups import In


def is_too_large(value: Any) -> bool:
    return type(value) is int and not -(2**63) <= value < 2**63


@ForeignKey.register_lookup
class KeyExact(RelatedExact):
    def process_rhs(self, compiler: Any, connection: Any) -> Any:
        if is_too_large(self.rhs):
            raise EmptyResultSet
        return super().process_rhs(compiler, connection)


@IntegerField.register_lookup
class NumberIn(In):
    def get_prep_lookup(self) -> Any:
        values = super().get_prep_lookup()
        return [value for value in values if not is_too_large(value)] if isinstance(values, list) else values


@ForeignKey.register_lookup
class KeyIn(NumberIn, RelatedIn):
    pass
