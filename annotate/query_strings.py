"""Read the filters in a page's address. One that is not valid is a bad request, which names it."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.exceptions import BadRequest


def cleaned(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        name, messages = next(iter(form.errors.items()))
        raise BadRequest(f"The filter “{name}” is not valid. {messages[0]}")
    return form.cleaned_data


def read_query(query: Mapping[str, Any], **fields: forms.Field) -> dict[str, Any]:
    """The cleaned values of these optional fields."""
    form = forms.Form(query)
    for name, field in fields.items():
        field.required = False
        form.fields[name] = field
    return cleaned(form)


def one_of(*values: str) -> forms.ChoiceField:
    return forms.ChoiceField(required=False, choices=[(value, value) for value in values])
