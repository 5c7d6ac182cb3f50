"""A run is one pass of a model over a project. A relaxed run revises its `base` by each tweet's neighbours."""

from typing import Any

from django.db.models import F
from django.shortcuts import get_object_or_404
from rest_framework.serializers import (
    BooleanField,
    ChoiceField,
    DateTimeField,
    FloatField,
    IntegerField,
    Serializer,
)

from annotate.models import Role
from classify.models import Run
from graph.relaxation.relations import LEARNED, METHODS
from graph.starting import start_classifying
from jobs.models import Job
from towards.api.fields import IdField, Input, NamedSerializer, PageQuery, ProbabilitiesSerializer, sentiment_field
from towards.api.operations import Call, operation, page_of
from towards.api.subjects.corpus import TweetSerializer
from towards.api.subjects.jobs import JobSerializer
from towards.api.subjects.models import ScoresSerializer, chosen_model


class RunSerializer(Serializer):
    id = IntegerField()
    number = IntegerField(help_text="As the pages name it. A relaxed run shares it with its base.")
    model = IntegerField(source="model_id")
    base = IntegerField(source="base_id", allow_null=True, help_text="Null for a run on the text alone.")
    item_count = IntegerField()
    changed_count = IntegerField(help_text="Items whose label their neighbours changed.")
    scores = ScoresSerializer(allow_null=True)
    created_at = DateTimeField()


class PredictionSerializer(ProbabilitiesSerializer):
    item = IntegerField(source="item_id")
    tweet = TweetSerializer(source="item.tweet")
    target = NamedSerializer()
    text_label = sentiment_field(help_text="Before relaxation.")
    label = sentiment_field(help_text="After it. Never a person's label.")
    confidence = FloatField(help_text="The largest of the three probabilities.")


class NewRun(Input):
    model = IdField(required=False, help_text="Leave it out for the newest.")
    relaxation = ChoiceField(METHODS, default=LEARNED, allow_null=True, help_text="Null classifies by text alone.")


class PredictionQuery(PageQuery):
    item = IdField(required=False)
    target = IdField(required=False)
    label = sentiment_field(required=False)
    changed = BooleanField(default=False, help_text="Only those that relaxation changed.")


@operation(Role.ADJUDICATOR, query=PageQuery, gives=page_of(RunSerializer))
def list_runs(call: Call) -> dict[str, Any]:
    """List the runs, newest first."""
    return call.page(call.project.runs.visible(), "-pk")


@operation(Role.OWNER, body=NewRun, gives=JobSerializer, status=202)
def start_run(call: Call) -> Job:
    """Classify every item.

    The word model, if there is one, reads the tweets too.
    """
    return start_classifying(call.project, chosen_model(call, call.body.get("model")), call.body["relaxation"])


@operation(Role.ADJUDICATOR, gives=RunSerializer)
def get_run(call: Call, run_id: int) -> Run:
    """Get a run."""
    return get_object_or_404(call.project.runs.visible(), pk=run_id)


@operation(Role.ADJUDICATOR, query=PredictionQuery, gives=page_of(PredictionSerializer))
def list_predictions(call: Call, run_id: int) -> dict[str, Any]:
    """List a run's predictions.

    For all of a large run, the `predictions` export is quicker.
    """
    rows = get_object_or_404(call.project.runs.visible(), pk=run_id).predictions.select_related("item__tweet", "target")
    rows = rows.filter(**call.given(item="item", target="target", label="label"))
    return call.page(rows.exclude(label=F("text_label")) if call.query["changed"] else rows, "item_id")
