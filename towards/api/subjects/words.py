"""The word model finds the subjective words of each tweet. The `words` export has what it found."""

from rest_framework.serializers import BooleanField, CharField, DateTimeField, DictField, IntegerField, Serializer

from annotate.models import Role
from classify.models import WordModel
from classify.words import starting, stored
from jobs.errors import UserError
from jobs.models import Job
from towards.api.fields import EstimateSerializer
from towards.api.operations import Call, operation
from towards.api.subjects.jobs import JobSerializer
from towards.api.subjects.models import Training


class WordScoresSerializer(Serializer):
    precision = EstimateSerializer()
    recall = EstimateSerializer()
    f1 = EstimateSerializer()
    words = IntegerField()
    marked = IntegerField()
    missed = IntegerField()
    extra = IntegerField()


class WordModelSerializer(Serializer):
    is_lexicon = BooleanField(help_text="Too few words are marked, so lexicon matches stand in for a model.")
    scores = DictField(child=WordScoresSerializer(), help_text="For `all` words, and by part of speech.")
    card = DictField(help_text="Its data and settings.")
    borrowed_from = CharField(help_text="Where it was trained, if not in this project.")
    tweet_count = IntegerField(help_text="How many tweets it has read.")
    word_count = IntegerField(help_text="How many words it found in them.")
    created_at = DateTimeField()


@operation(Role.ADJUDICATOR, gives=WordModelSerializer, errors=(422,))
def get_word_model(call: Call) -> WordModel:
    """Get the newest word model."""
    if model := call.project.word_models.visible().first():
        return model
    raise UserError("This project has no word model. Train one first.")


@operation(Role.OWNER, body=Training, gives=JobSerializer, status=202)
def train_word_model(call: Call) -> Job:
    """Train a word model on the marked words."""
    return starting.start_training(call.project, call.body["seed"], call.body.get("lexicon"))


@operation(Role.OWNER)
def delete_word_model(call: Call) -> None:
    """Delete the word model, and the words that it found."""
    stored.remove_all(call.project)


@operation(Role.OWNER, gives=JobSerializer, status=202, errors=(422,))
def find_words(call: Call) -> Job:
    """Run the word model over the tweets that it has not read."""
    return starting.start_finding(call.project)
