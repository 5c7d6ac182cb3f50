"""Train models of sentiment, read their held-out scores, and ask them about any text."""

from typing import Any

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    DateTimeField,
    DictField,
    FileField,
    FloatField,
    IntegerField,
    ListField,
    Serializer,
)

from annotate.corpus.targets import MAX_NAME_LENGTH
from annotate.models import Role
from classify.evidence.explaining import classify_sentences
from classify.evidence.views import LONGEST_SENTENCE
from classify.models import Model
from classify.training import starting, transfer
from classify.training.comparing import standings
from classify.training.kinds import DEFAULT_KIND, KINDS
from classify.training.train import LARGEST_SEED
from classify.training.training_data import training_data
from jobs.errors import UserError
from jobs.models import Job
from towards.api.fields import (
    DifferenceSerializer,
    EstimateSerializer,
    FilledSerializer,
    Input,
    OptionalChoiceField,
    PageQuery,
    ProbabilitiesSerializer,
    Upload,
    sentiment_field,
    spans_field,
    verdict,
)
from towards.api.operations import Call, operation, page_of
from towards.api.subjects.jobs import JobSerializer

MAX_TEXTS = 100
HUB_OR_FOLDER = "A name on the Hugging Face Hub, or a folder on the server."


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


class StandingSerializer(Serializer):
    model = IntegerField()
    accuracy = EstimateSerializer()
    macro_f1 = EstimateSerializer()
    calibration_error = FloatField()
    gap = DifferenceSerializer(allow_null=True, help_text="Its macro-F1 less the best model's. Null for that one.")


class ComparisonSerializer(Serializer):
    models = StandingSerializer(many=True)
    items = IntegerField(help_text="The held-out items that all of them are scored on.")
    is_complete = BooleanField(help_text="False where a model is missing, or labels have come since.")


class VerdictSerializer(ProbabilitiesSerializer):
    target = CharField()
    mentions = spans_field("Where the text names the target")
    label = sentiment_field()


class VerdictsSerializer(Serializer):
    results = VerdictSerializer(many=True, help_text="In the order of `texts`.")


class Training(Input):
    seed = IntegerField(default=0, min_value=0, max_value=LARGEST_SEED, help_text="The same one gives the same model.")
    lexicon = FileField(required=False, help_text="The General Inquirer as CSV, or the MPQA clues. Needs multipart.")


class NewModel(Training):
    kind = ChoiceField([name for name, kind in KINDS.items() if kind.learns], default=DEFAULT_KIND)
    encoder = CharField(required=False, max_length=starting.LONGEST_NAME, help_text=HUB_OR_FOLDER)


class Checkpoint(Input):
    checkpoint = CharField(max_length=starting.LONGEST_NAME, help_text=HUB_OR_FOLDER)
    classes = CharField(
        required=False,
        max_length=starting.LONGEST_NAME,
        help_text="If its classes have no names, their meanings in order, as in `negative, neutral, positive`.",
    )


class Text(Input):
    text = CharField(max_length=LONGEST_SENTENCE, trim_whitespace=False)
    target = CharField(max_length=MAX_NAME_LENGTH, help_text="Any name. One that the project knows brings its aliases.")


class Texts(Input):
    texts = ListField(child=Text(), min_length=1, max_length=MAX_TEXTS)


@operation(Role.ADJUDICATOR, query=PageQuery, gives=page_of(ModelSerializer))
def list_models(call: Call) -> dict[str, Any]:
    """List the models, newest first."""
    return call.page(call.project.models.visible(), "-pk")


@operation(Role.OWNER, body=NewModel, gives=JobSerializer, status=202)
def train_model(call: Call) -> Job:
    """Train a model on the final labels."""
    return starting.start_training(call.project, **call.body)


@operation(Role.OWNER, body=Checkpoint, gives=JobSerializer, status=202)
def add_checkpoint(call: Call) -> Job:
    """Add a ready-made checkpoint.

    It is a target-sentiment or entailment classifier, and needs no labels. None of its own code is run.
    """
    return starting.start_checkpoint(call.project, **call.body)


@operation(Role.OWNER, body=Upload, gives=JobSerializer, status=202)
def upload_model(call: Call) -> Job:
    """Add a model that was downloaded from any project."""
    return starting.start_upload(call.project, call.body["file"])


@operation(Role.ADJUDICATOR, gives=ComparisonSerializer)
def get_comparison(call: Call) -> dict[str, Any]:
    """See the models scored on the same items."""
    found = standings(call.project, list(call.project.models.visible()), training_data(call.project))
    rows = [row | {"model": model.pk} for model, row in found.rows if row]
    return {"models": rows, "items": found.items, "is_complete": found.is_complete}


@operation(Role.OWNER, gives=JobSerializer, status=202)
def compare_models(call: Call) -> Job:
    """Score every model on today's held-out items."""
    return starting.start_comparing(call.project)


@operation(Role.ADJUDICATOR, gives=ModelSerializer)
def get_model(call: Call, model_id: int) -> Model:
    """Get a model."""
    return chosen_model(call, model_id)


@operation(Role.OWNER, errors=(422,))
def delete_model(call: Call, model_id: int) -> None:
    """Delete a model and its runs."""
    starting.start_deleting(chosen_model(call, model_id))


@operation(Role.OWNER, gives=("application/zip",), errors=(422,))
def download_model(call: Call, model_id: int) -> FileResponse:
    """Download a model."""
    model = chosen_model(call, model_id)
    name = transfer.file_name(model)
    return FileResponse(transfer.download(model), as_attachment=True, filename=name, content_type="application/zip")


@operation(Role.ADJUDICATOR, body=Texts, gives=VerdictsSerializer)
def classify_texts(call: Call, model_id: int) -> dict[str, Any]:
    """Classify given texts.

    Nothing is stored. The web server answers this itself, so the first call waits while it loads the model. For
    many texts, import them and start a run.
    """
    asked = [(each["text"], each["target"]) for each in call.body["texts"]]
    return {
        "results": [
            {"target": example.target, "mentions": example.spans, **verdict(found)}
            for example, found in classify_sentences(chosen_model(call, model_id), asked)
        ]
    }


def chosen_model(call: Call, model_id: int | None) -> Model:
    """With no id, the newest."""
    models = call.project.models.visible()
    if model := models.first() if model_id is None else get_object_or_404(models, pk=model_id):
        return model
    raise UserError("This project has no model. Train one first.")
