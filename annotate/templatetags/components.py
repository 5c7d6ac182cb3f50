"""Tags and filters that every template can use without loading them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import accumulate, pairwise
from math import isnan
from urllib.parse import urlencode

from django import template
from django.http import QueryDict
from django.urls import reverse
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from annotate.labels import NAMES, SENTIMENTS, SYMBOLS

register = template.Library()
MISSING = "–"


@register.simple_tag
def highlight(text: str, **spans_by_class: Iterable[Sequence[int]] | None) -> SafeString:
    """`{% highlight text mention=spans subjective=words %}` marks each span with that class. They may overlap."""
    changes: dict[int, list[tuple[str, int]]] = defaultdict(list)
    for name, spans in spans_by_class.items():
        for start, end in spans or ():
            changes[start].append((name, 1))
            changes[end].append((name, -1))
    depth = dict.fromkeys(spans_by_class, 0)
    pieces = []
    for start, end in pairwise(sorted({0, len(text), *changes})):
        for name, step in changes[start]:
            depth[name] += step
        classes = " ".join(name for name in depth if depth[name] > 0)
        piece = escape(text[start:end])
        pieces.append(f'<mark class="{classes}">{piece}</mark>' if classes else piece)
    return mark_safe("".join(pieces))


@register.filter
def pairs(query: QueryDict) -> list[tuple[str, object]]:
    """In a template, `query.items` would give the value of a parameter named "items"."""
    return list(query.items())


@register.simple_tag
def label_chip(label: str, text: str = "") -> SafeString:
    """A label in its colour and symbol. With `text`, such as a target's name, that stands in place of its name."""
    if not label:
        return format_html('<span class="chip">{}</span>', text or "No label")
    name = format_html('<bdi>{}</bdi><span class="unseen">: {}</span>', text, NAMES[label]) if text else NAMES[label]
    chip = '<span class="chip {}" title="{}"><i aria-hidden="true">{}</i>{}</span>'
    return format_html(chip, label, NAMES[label], SYMBOLS[label], name)


@register.simple_tag
def label_bar(*amounts: float) -> SafeString:
    """One bar split among the answers, given probabilities or counts in the order of ANSWERS."""
    shares = [amount / (sum(amounts) or 1) for amount in amounts]
    parts = list(zip(NAMES, accumulate(shares, initial=0.0), shares, strict=False))
    summary = ", ".join(f"{NAMES[label]} {share:.0%}" for label, _, share in parts if share or label in SENTIMENTS)
    rectangles = format_html_join(
        "",
        '<rect class="{}" x="{}" width="{}" height="100%"/>',
        ((label, f"{start:.1%}", f"{share:.1%}") for label, start, share in parts),
    )
    return format_html('<svg class="label-bar" role="img"><title>{}</title>{}</svg>', summary, rectangles)


@register.filter
def label_name(label: str) -> str:
    return NAMES.get(label, MISSING)


def _formatted(value: float | str | None, specification: str) -> str:
    # A template gives "" for what it cannot find.
    if value is None or isinstance(value, str) or isnan(value):
        return MISSING
    return format(value, specification).replace("-", "−")


@register.filter
def percent(share: float | None, decimals: int = 0) -> str:
    return _formatted(share, f"z.{decimals}%")


@register.filter
def number(value: float | None, decimals: int = 0) -> str:
    return _formatted(value, f"z,.{decimals}f")


@register.filter
def signed(value: float | None, decimals: int = 2) -> str:
    return _formatted(value, f"+z,.{decimals}f")


@register.filter
def points(difference: float | None) -> str:
    """A difference of two shares, in percentage points."""
    return signed(difference and difference * 100, 1)


@register.filter
def counted(amount: int, nouns: str) -> str:
    """`{{ n|counted:"tweet" }}` or `{{ n|counted:"reply,replies" }}`."""
    one, _, many = nouns.partition(",")
    return f"{number(amount)} {one if amount == 1 else many or one + 's'}"


@register.filter
def moment(time: datetime) -> str:
    """In UTC, as times are stored. Several times as fast as the `date` filter, which lists of tweets notice."""
    return f"{time.day} {time:%b %Y, %H:%M}"


@register.simple_tag(takes_context=True)
def tab(context: template.Context, text: str, url_name: str, *, below: bool = False, **query: str) -> SafeString:
    """A link in a row of tabs, marked on its own page, or also `below` it. It carries on `query`'s set values."""
    path = reverse(url_name, args=[context["project"].slug])
    url = f"{path}?{urlencode({key: value for key, value in query.items() if value})}".removesuffix("?")
    here = context["request"].path
    current = "page" if here == path or (below and here.startswith(path)) else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, current, text)
