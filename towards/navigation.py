"""What the navigation bar shows: the steps of a study, as far as the member's role reaches."""

from functools import lru_cache
from typing import Any, NamedTuple

from django.http import HttpRequest
from django.urls import reverse

from annotate.models import Role

STEPS = ("corpus", "label", "agreement", "models", "errors", "graph", "results")


class Step(NamedTuple):
    name: str
    url: str


@lru_cache(maxsize=256)
def _steps(slug: str, role: int) -> list[Step]:
    names = STEPS if role >= Role.ADJUDICATOR else ("label",)
    return [Step(name.capitalize(), reverse(name, args=[slug])) for name in names]


def navigation(request: HttpRequest) -> dict[str, Any]:
    membership = getattr(request, "membership", None)
    if membership is None:
        return {}
    steps = _steps(membership.project.slug, membership.role)
    current = next((step for step in steps if request.path.startswith(step.url)), None)
    return {"project": membership.project, "membership": membership, "steps": steps, "current_step": current}
