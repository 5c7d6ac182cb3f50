"""Tags shared by the Agreement pages and the report."""

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.safestring import SafeString

from annotate.statistics.bootstrap import Figure
from annotate.templatetags.components import number, percent

register = template.Library()


@register.simple_tag(takes_context=True)
def selected_url(context: template.Context, url_name: str, *args: object, **query: object) -> str:
    """A page's address, with the present selection of answers carried along."""
    path = reverse(url_name, args=[context["project"].slug, *args])
    query = context["selection"].query | query
    return f"{path}?{urlencode(query, doseq=True)}" if query else path


@register.simple_tag(takes_context=True)
def selected_tab(context: template.Context, text: str, url_name: str) -> SafeString:
    url = selected_url(context, url_name)
    # The first part after agreement/ names the tab, so a person's page marks the one that lists them.
    is_current = url.partition("?")[0].split("/")[:5] == context["request"].path.split("/")[:5]
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, "page" if is_current else "false", text)


@register.simple_block_tag(takes_context=True)
def opens(context: template.Context, content: SafeString, url_name: str, *args: object, **query: object) -> SafeString:
    """A link on a page, and plain text in a report."""
    if "selection" not in context:
        return content
    return format_html('<a href="{}">{}</a>', selected_url(context, url_name, *args, **query), content)


@register.filter
def excerpt(text: str, span: list[int]) -> str:
    return text[slice(*span)]


def _formatted(value: float | None, style: str) -> str:
    """`style` is "%", or a precision and a type as `format` takes them: ".3f", ".1%"."""
    decimals = int(style[1:-1] or 0)
    return percent(value, decimals) if style.endswith("%") else number(value, decimals)


@register.filter
def interval(figure: Figure, style: str = ".2f") -> str:
    if figure.low is None:
        return "no interval"
    return f"{_formatted(figure.low, style)} to {_formatted(figure.high, style)}"


@register.filter
def estimate(figure: Figure, style: str = ".2f") -> SafeString:
    """A value with its interval beside it, or why there is none."""
    if figure.value is None:
        return format_html('<span class="hint undefined">Undefined. {}</span>', figure.reason)
    value = _formatted(figure.value, style)
    return format_html('<span class="estimate"><b>{}</b> <small>{}</small></span>', value, interval(figure, style))
