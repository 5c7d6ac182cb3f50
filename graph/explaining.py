"""Everything on the page that explains one tweet."""

from typing import Any

from annotate.judgments import note_model_shown
from annotate.labels import SENTIMENTS
from annotate.models import Item, Project
from graph.drawing import draw
from graph.filters import ChangeFilter
from graph.neighbourhood import Neighbourhood
from graph.sentence import counterfactual, headline
from graph.stored import StoredRecord


def explanation_page(
    project: Project,
    chosen: ChangeFilter,
    tweet_id: int,
    target_id: int,
    item: Item | None,
    round_: int | None,
    start: int,
) -> dict[str, Any] | None:
    """None where the run does not know this tweet on this target."""
    record = StoredRecord(chosen.summary.run)
    node = record.node_of_item(item.pk) if item else record.node_of_context(tweet_id, target_id)
    if node is None:
        return None
    around = Neighbourhood(project, record, node, round_, start)
    note_model_shown(post.item.pk for post in around.posts.values() if post.item)
    change = item and chosen.summary.run.changes.filter(item=item).first()
    listed = chosen.changes().values_list("item_id", flat=True)
    return {
        "around": around,
        "picture": draw(around),
        "headline": headline(around),
        "counterfactual": counterfactual(around),
        "probabilities": zip(SENTIMENTS, around.rounds[0][1], around.rounds[around.round][1], strict=True),
        "change": change,
        "previous": change and listed.filter(pk__lt=change.pk).order_by("-pk").first(),
        "next": change and listed.filter(pk__gt=change.pk).order_by("pk").first(),
    }
