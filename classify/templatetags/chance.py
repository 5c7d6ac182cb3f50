"""Pages call a difference clear at the level that its interval is held to."""

from django import template

from classify.evaluation.comparison import is_clear

register = template.Library()
register.filter(is_clear)
