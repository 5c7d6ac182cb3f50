"""The fields and small shapes that several subjects share."""

from collections.abc import Mapping
from typing import Any

from django.http import QueryDict
from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    Field,
    FileField,
    FloatField,
    IntegerField,
    ListField,
    Serializer,
    ValidationError,
)

from annotate.labels import ANSWERS, SENTIMENTS
from annotate.models import Role
from classify.models import PROBABILITIES

# JavaScript reads no larger number exactly.
LARGEST_INTEGER = 2**53 - 1
PAGE_SIZE, MAX_PAGE_SIZE = 100, 1000
JSON_TYPES = {
    BooleanField: ("true or false", (bool,)),
    IntegerField: ("a number", (int, float)),
    FloatField: ("a number", (int, float)),
    CharField: ("a string", (str,)),
}


class Input(Serializer):
    """A body or a query.

    It refuses what REST framework would ignore or convert. A misspelt or empty filter would quietly widen a search,
    and a tweet's id that came as a number may have been rounded.
    """

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := [key for key in data if key not in self.fields]):
            known = f"The names here are: {', '.join(self.fields)}." if self.fields else "No name is taken here."
            raise ValidationError({unknown[0][:100]: [f"This name is unknown. {known}"]})
        values = super().to_internal_value(data)
        fault_in, given = (
            (_fault_in_form, data.lists()) if isinstance(data, QueryDict) else (_fault_in_json, data.items())
        )
        if faults := {name: [fault] for name, value in given if (fault := fault_in(self.fields[name], value))}:
            raise ValidationError(faults)
        return values


def _fault_in_form(field: Field, values: list[Any]) -> str:
    if "" in values:
        return "It is empty. Give it a value, or leave it out."
    return "It can be given only once." if len(values) > 1 and not isinstance(field, ListField) else ""


def _fault_in_json(field: Field, value: Any) -> str:
    if isinstance(field, ListField):
        return next(filter(None, (_fault_in_json(field.child, each) for each in value)), "")
    for kind, (name, types) in JSON_TYPES.items():
        if isinstance(field, kind) and value is not None and type(value) not in types:
            return f"Expected {name}."
    return ""


class PageQuery(Input):
    cursor = CharField(required=False, max_length=100, help_text="Where the page starts. `next` has it filled in.")
    limit = IntegerField(default=PAGE_SIZE, min_value=1, max_value=MAX_PAGE_SIZE, help_text="Rows on a page.")


class Upload(Input):
    file = FileField()


class IdField(IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=LARGEST_INTEGER, **options)


class OptionalChoiceField(ChoiceField):
    """Shows as null what a column holds as the empty string."""

    def __init__(self, choices: Any, **options: Any) -> None:
        super().__init__(choices, allow_null=True, **options)

    def to_representation(self, value: str) -> str | None:
        return value or None


class RoleField(ChoiceField):
    def __init__(self, **options: Any) -> None:
        super().__init__([role.name.lower() for role in Role], **options)

    def to_internal_value(self, data: Any) -> Role:
        return Role[super().to_internal_value(data).upper()]

    def to_representation(self, value: int) -> str:
        return Role(value).name.lower()


def answer_field(**options: Any) -> ChoiceField:
    return ChoiceField(ANSWERS, **options)


def sentiment_field(**options: Any) -> ChoiceField:
    return ChoiceField(SENTIMENTS, **options)


def spans_field(what: str, **options: Any) -> ListField:
    span = ListField(child=IntegerField(min_value=0), min_length=2, max_length=2)
    return ListField(child=span, help_text=f"{what}: `[start, end]` in code points, the end left out.", **options)


class FilledSerializer(Serializer):
    """Shows as null what a column holds as the empty object."""

    def to_representation(self, stored: dict[str, Any]) -> Any:
        return super().to_representation(stored) if stored else None


class NamedSerializer(Serializer):
    id = IntegerField()
    name = CharField()


class ProbabilitiesSerializer(Serializer):
    p_positive = FloatField()
    p_neutral = FloatField()
    p_negative = FloatField()


class EstimateSerializer(Serializer):
    value = FloatField(allow_null=True, help_text="Null where it is undefined.")
    low = FloatField(allow_null=True, help_text="The start of the 95% interval, if there is one.")
    high = FloatField(allow_null=True)


class DifferenceSerializer(EstimateSerializer):
    p = FloatField(help_text="Two-sided, from a paired test.")


def verdict(probabilities: list[float]) -> dict[str, Any]:
    label = SENTIMENTS[probabilities.index(max(probabilities))]
    return dict(zip(PROBABILITIES, probabilities, strict=True), label=label)
