"""Train models of sentiment, read their held-out scores, and ask them about any text."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework.serializers import (
    CharField,
    ChoiceField,
    DateTimeField,
    DictField,
    FileField,
    IntegerField,
    ListField,
    Serializer,
)

from annotate.models import Role
from classify.models import Model
from classify.training.kinds import DEFAULT_KIND, KINDS
from towards.api.fields import (
    EstimateSerializer,
    FilledSerializer,
    Input,
    OptionalChoiceField,
    PageQuery,
    sentiment_field,
)
from towards.api.operations import Call, operation, page_of


class ClassScoresSerializer(Serializer):
    precision = EstimateSerializer()
    recall = EstimateSerializer()
    f1 = EstimateSerializer()
    items = IntegerField()


class ScoresSerializer(FilledSerializer):
    items = IntegerField()
    accuracy = EstimateSerializer()
    macro_f1 = EstimateSerializer()
    majority = EstimateSerializer(help_text="The accuracy of always answering `majority_label`.")
    majority_label = sentiment_field()
    classes = DictField(child=ClassScoresSerializer(), help_text="By label.")
    confusion = ListField(
        child=ListField(child=IntegerField()), help_text="`[truth][predicted]`, each as positive, neutral, negative."
    )


class ModelSerializer(Serializer):
    id = IntegerField()
    number = IntegerField(help_text="As the pages name it.")
    kind = CharField()
    seed = IntegerField()
    basis = OptionalChoiceField(Model.Basis.values, help_text="Scored on the test set, random samples or all labels.")
    scores = ScoresSerializer(allow_null=True)
    card = DictField(help_text="Its data, settings and versions.")
    borrowed_from = CharField(help_text="Where it was trained, if not in this project.")
    created_at = DateTimeField()


class Training(Input):
    seed = IntegerField(default=0, min_value=0, max_value=2**32 - 1, help_text="The same seed gives the same model.")
    lexicon = FileField(required=False, help_text="The General Inquirer as CSV, or the MPQA clues. Needs multipart.")


class NewModel(Training):
    kind = ChoiceField(list(KINDS), default=DEFAULT_KIND)


@operation(Role.ADJUDICATOR, query=PageQuery, gives=page_of(ModelSerializer))
def list_models(call: Call) -> dict[str, Any]:
    """List the models, newest first."""
    return call.page(call.project.models.visible(), "-pk")


@operation(Role.ADJUDICATOR, gives=ModelSerializer)
def get_model(call: Call, model_id: int) -> Model:
    """Get a model."""
    return get_object_or_404(call.project.models.visible(), pk=model_id)
