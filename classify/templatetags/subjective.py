"""Predicted subjective words, for any page that shows a model's output. Annotators' pages never load these tags."""

from collections.abc import Iterable
from operator import attrgetter
from typing import Any

from django import template

from annotate.models import Tweet
from classify.words.models import WordModel
from classify.words.underlining import attach_words

register = template.Library()


@register.inclusion_tag("words/legend.html", takes_context=True)
def underline(context: template.Context, rows: Tweet | Iterable[Any], path: str = "tweet") -> dict[str, Any]:
    """Underline the words of one tweet, or of each row's, further down the page, and say here what found them."""
    tweets = [rows] if isinstance(rows, Tweet) else list(filter(None, map(attrgetter(path), rows or ())))
    return {"model": attach_words(tweets), "project": context["project"]}


@register.inclusion_tag("words/of_target.html", takes_context=True)
def target_words(context: template.Context, target_id: int) -> dict[str, Any]:
    model: WordModel | None = context["project"].word_models.applied()
    totals = model.totals.filter(target_id=target_id).order_by("pk") if model else ()
    return {"model": model, "totals": totals, "project": context["project"]}


@register.inclusion_tag("words/card.html", takes_context=True)
def word_model_card(context: template.Context) -> dict[str, Any]:
    return {"model": context["project"].word_models.visible().first(), "project": context["project"]}
