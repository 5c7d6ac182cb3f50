"""The spans that pages underline."""

from collections.abc import Sequence
from typing import Any

from annotate.models import Project, Tweet
from classify.linguistics.parses import Parse
from classify.words import stored
from classify.words.models import WordModel


def attach_words(tweets: Sequence[Tweet]) -> WordModel | None:
    """Set `subjective` on tweets of one project, in two queries. Returns the model, if it found a word in them."""
    model = WordModel.objects.filter(project_id=tweets[0].project_id).applied() if tweets else None
    found = dict(model.found.filter(tweet__in=tweets).values_list("tweet_id", "words")) if model else {}
    for tweet in tweets:
        tweet.subjective = [word[:2] for word in found.get(tweet.pk, ())]
    return model if any(found.values()) else None


def underlined_in_tweet(tweet: Tweet) -> dict[str, Any]:
    return {"word_model": attach_words([tweet]), "subjective": tweet.subjective}


def underlined_in_parse(project: Project, parse: Parse) -> dict[str, Any]:
    """For a text that is not stored."""
    model = project.word_models.applied()
    spans = [word[:2] for word in stored.load(model).find([parse])[0].words] if model else []
    return {"word_model": model if spans else None, "subjective": spans}
