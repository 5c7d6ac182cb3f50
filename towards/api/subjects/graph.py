"""Which neighbours changed a label in the newest run, and by how much."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    DictField,
    FloatField,
    IntegerField,
    ListField,
    Serializer,
)

from annotate.models import Role
from graph.filters import DIRECTIONS, ChangeFilter
from graph.models import Change, Summary, newest_summary
from graph.relaxation.relations import METHODS, Family, Relation
from jobs.errors import UserError
from towards.api.fields import (
    DifferenceSerializer,
    FilledSerializer,
    IdField,
    Input,
    NamedSerializer,
    PageQuery,
    ProbabilitiesSerializer,
    sentiment_field,
    verdict,
)
from towards.api.operations import Call, operation, page_of
from towards.api.subjects.corpus import TweetSerializer

FAMILIES = [family.key for family in Family]


class LinksSerializer(Serializer):
    items = IntegerField(help_text="That have such a link.")
    strength = FloatField(help_text="0 where such links were not found to help.")


class GainSerializer(FilledSerializer):
    items = IntegerField()
    fixed = IntegerField()
    broke = IntegerField()
    accuracy = DifferenceSerializer()
    macro_f1 = DifferenceSerializer()


class GraphSerializer(Serializer):
    method = ChoiceField(METHODS)
    rounds = IntegerField()
    converged = BooleanField()
    item_count = IntegerField()
    linked_count = IntegerField(help_text="Items with at least one neighbour.")
    families = DictField(child=LinksSerializer(), help_text="By kind of link.")
    gain = GainSerializer(allow_null=True, help_text="After relaxation less before it, on the model's scored items.")


class ChangeSerializer(Serializer):
    item = IntegerField(source="item_id")
    tweet = TweetSerializer(source="item.tweet")
    target = NamedSerializer(source="item.target")
    text_label = sentiment_field(source="old")
    label = sentiment_field(source="new")
    relation = ChoiceField(FAMILIES, source="family", help_text="The kind of link that pushed hardest.")
    outcome = ChoiceField(Change.Outcome.values)


class RoundSerializer(ProbabilitiesSerializer):
    label = sentiment_field()


class RelationField(ChoiceField):
    def to_representation(self, relation: Relation) -> str:
        return relation.key


class NeighbourSerializer(Serializer):
    item = IntegerField(source="post.item.pk", allow_null=True, help_text="Null where it is only context.")
    tweet = TweetSerializer(source="post.tweet", allow_null=True, help_text="Null once it is erased.")
    target = NamedSerializer(source="post.target", allow_null=True)
    relations = ListField(child=RelationField([relation.key for relation in Relation]))
    label = sentiment_field(help_text="What it said.")
    is_human = BooleanField(help_text="It spoke by a person's label.")
    push = FloatField(source="step.push", help_text="In log-odds, for the item's `label` against its `rival`.")
    is_decisive = BooleanField(help_text="Without its push, the text's label would stand.")


class ExplanationSerializer(Serializer):
    sentence = CharField()
    text_label = sentiment_field()
    label = sentiment_field()
    rival = sentiment_field(help_text="The text's label or, where nothing changed, the runner-up.")
    log_odds_before = FloatField()
    log_odds_after = FloatField(help_text="`log_odds_before`, plus each `push`, plus `other_pushes`.")
    rounds = RoundSerializer(many=True, help_text="The first is the text alone.")
    neighbours = NeighbourSerializer(many=True, help_text="A few at a time, the strongest first.")
    other_neighbours = IntegerField(help_text="How many are not listed here.")
    other_pushes = FloatField()
    next = CharField(allow_null=True, help_text="The same, with the next few neighbours.")


class ChangeQuery(PageQuery):
    target = IdField(required=False)
    relation = ChoiceField(FAMILIES, required=False)
    direction = ChoiceField(list(DIRECTIONS), required=False)
    outcome = ChoiceField(Change.Outcome.values, required=False)


class NeighbourQuery(Input):
    cursor = IntegerField(default=0, min_value=0, max_value=2**30, help_text="`next` has it filled in.")


@operation(Role.ADJUDICATOR, gives=GraphSerializer, errors=(422,))
def get_graph(call: Call) -> Summary:
    """See what relaxation did."""
    return _summary(call)


@operation(Role.ADJUDICATOR, query=ChangeQuery, gives=page_of(ChangeSerializer), errors=(422,))
def list_changes(call: Call) -> dict[str, Any]:
    """List the changed labels, the largest change first."""
    return call.page(ChangeFilter(_summary(call), call.query).changes().select_related("item__tweet", "item__target"))


@operation(Role.ADJUDICATOR, query=NeighbourQuery, gives=ExplanationSerializer, errors=(422,))
def explain_item(call: Call, item_id: int) -> dict[str, Any]:
    """Explain an item's label by its neighbours.

    As on the Graph page, the model's answer on these items then counts as shown: what a reviewer says of them
    afterwards feeds training, and stays out of scores and shares.
    """
    from graph.explaining import explanation_page

    item = get_object_or_404(call.project.items, pk=item_id)
    every_change, start = ChangeFilter(_summary(call), {}), call.query["cursor"]
    if not (found := explanation_page(call.project, every_change, item.tweet_id, item.target_id, item, None, start)):
        raise UserError("This item is newer than the run. Classify again.")
    around = found["around"]
    return {
        "sentence": f"{found['headline']} {found['counterfactual']}".strip(),
        "text_label": around.old,
        "label": around.new,
        "rival": around.rival,
        "log_odds_before": around.before,
        "log_odds_after": around.after,
        "rounds": [verdict(row) for _, row in around.rounds],
        "neighbours": around.neighbours,
        "other_neighbours": around.folded_count,
        "other_pushes": around.folded.push,
        "next": around.next_start and call.address_at(around.next_start),
    }


def _summary(call: Call) -> Summary:
    if summary := newest_summary(call.project):
        return summary
    raise UserError("This project has no run, or its newest was not relaxed. Classify it first.")
