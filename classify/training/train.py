"""The job that trains a model and scores it."""

from collections import defaultdict
from collections.abc import Generator
from contextlib import closing
from importlib.metadata import distributions
from typing import Any, NamedTuple

from django.conf import settings as django_settings
from django.db.models import Min

from annotate.bulk import chunks
from annotate.models import Project, Tweet
from classify import encoder
from classify.jiang.examples import Spans
from classify.linguistics import parses, pipeline
from classify.linguistics.parses import Parse
from classify.models import Model
from classify.networks.hub import NetworkError, config_of
from classify.training import comparing, fitting, questions, stored, workshop
from classify.training.held_out import freeze
from classify.training.kinds import DEFAULT_KIND, KINDS, Encoding, Estimator
from classify.training.lexicons import DEFAULT_NAME, load_lexicon
from classify.training.parse_cache import BATCH, with_parses
from classify.training.predicting import other_language_count
from classify.training.publishing import discard_drafts, drafting, publish_model
from classify.training.speed import items_per_second
from classify.training.training_data import TrainingData, training_data
from jobs.errors import UserError
from jobs.progress import Progress

TITLE = "Training a model"
OFFER_OF_PAPER = "Or train the paper model, which needs no encoder (--model paper)."
LIBRARIES = ("scikit-learn", "spacy", "onnxruntime")
LARGEST_SEED = 2**32 - 1
# How many different tweets are searched for the nouns that go with each target.
TWEETS_FOR_TERMS = 30_000


class Text(NamedTuple):
    tweet_id: int
    text: str


def trainable_data(project: Project, kind: str = DEFAULT_KIND) -> TrainingData:
    data = training_data(project)
    if problem := KINDS[kind].what_is_missing() or (KINDS[kind].learns and data.what_is_missing()):
        raise UserError(problem)
    return data


def train(
    progress: Progress,
    *,
    project_id: int,
    kind: str = DEFAULT_KIND,
    seed: int = 0,
    lexicon: str = "",
    settings: dict[str, str] | None = None,
) -> dict[str, Any]:
    """`lexicon` is a key from `store_lexicon`, and `settings` go to the kind's estimator.

    After a crash training starts again, but finds its parses, encodings and slow fits kept.
    """
    project = Project.objects.get(pk=project_id)
    with drafting(progress):
        if model := project.models.visible().filter(job_id=progress.job.pk).first():
            return summary(model)
        discard_drafts(progress)
        progress.report("Gathering the labels")
        data = trainable_data(project, kind)
        plan = fitting.plan(project, kind, data)
        progress.report("Loading the model")
        estimators = {each: _unfitted(each, settings or {}) for each in filter(None, (kind, plan["stand_in"]))}
        card = data.counts() | plan
        if KINDS[kind].learns:
            card["lexicon"], words = load_lexicon(project, lexicon) if lexicon else (DEFAULT_NAME, None)
            terms = _terms(project, data, progress)
            for estimator in estimators.values():
                estimator.set_params(terms=terms, lexicon=words, seed=seed)
        else:
            estimators[kind].set_params(calibrated=data.can_calibrate)
        card |= _card(project, kind, estimators[kind])
        model = Model.objects.create(project=project, kind=kind, seed=seed, card=card, job_id=progress.job.pk)
        folds = data.folds(seed, plan["folds"])
        stored.save_groups(model, data.groups, folds)
        freeze(model, data, folds, fitting.fit(model, estimators, data, folds, progress))
        finish(model, data, progress)
        if KINDS[kind].is_slow:
            workshop.forget(project.pk)
    return summary(model)


def finish(model: Model, data: TrainingData, progress: Progress) -> None:
    """Time a scored draft, show it, and set it beside the other models."""
    progress.report("Saving the model")
    model.card["speed"] = items_per_second(model)
    model.save(update_fields=["card"])
    publish_model(model)
    comparing.refresh(model.project, data)


def summary(model: Model) -> dict[str, Any]:
    values = {name: model.scores.get(name, {}).get("value") for name in ("accuracy", "macro_f1")}
    return values | {
        "model": model.kind,
        "number": model.number,
        "basis": model.basis,
        **model.card,
        "scores": model.scores,
    }


def _unfitted(kind: str, settings: dict[str, str]) -> Estimator:
    """Its network is fetched now, so that the lack of it is the first thing said."""
    estimator: Estimator = KINDS[kind].load_class()()
    own = estimator.get_params()
    estimator.set_params(**{name: value for name, value in settings.items() if name in own})
    if "encoder" in own:
        estimator.set_params(encoder=settings.get("encoder") or encoder.chosen(own["encoder"]))
    try:
        if isinstance(estimator, Encoding):
            estimator.encoding_key()
        elif "encoder" in own:
            config_of(estimator.get_params()["encoder"])
    except NetworkError as error:
        raise NetworkError(f"{error} {OFFER_OF_PAPER}" if KINDS[kind].learns else str(error)) from error
    return estimator


def _terms(project: Project, data: TrainingData, progress: Progress) -> Any:
    from classify.evidence.terms import refresh_terms

    with closing(_corpus(project, data, progress)) as tweets:
        return refresh_terms(project, tweets)


def _corpus(project: Project, data: TrainingData, progress: Progress) -> Generator[tuple[Parse, dict[str, Spans]]]:
    """One tweet from each of a sample of groups. The labelled tweets are parsed along with them, by the same pool."""
    # Group keys are hashes, so the lowest are a fair sample, and much the same one next time.
    firsts = project.tweets.filter(is_context=False).values_list("group_key").annotate(Min("pk")).order_by("group_key")
    sample = {pk for group_key, pk in firsts[:TWEETS_FOR_TERMS] if group_key not in data.test_groups}
    tweet_ids = sorted(sample.union(data.pairs[:, 0].tolist()))
    texts = (
        Text(*row)
        for chunk in chunks(tweet_ids, BATCH)
        for row in Tweet.objects.filter(pk__in=chunk).order_by("pk").values_list("pk", "text")
    )
    progress.report("Parsing tweets", done := 0, len(tweet_ids))
    with closing(with_parses(project.pk, texts)) as batches:
        for batch, parsed in batches:
            progress.report("Parsing tweets", done := done + len(batch), len(tweet_ids))
            targets: dict[int, dict[str, Spans]] = defaultdict(dict)
            for item in questions.of_tweets(row.tweet_id for row in batch):
                targets[item.tweet_id][item.target] = item.spans
            yield from ((parsed[row.text], targets[row.tweet_id]) for row in batch if row.tweet_id in sample)


def _card(project: Project, kind: str, estimator: Estimator) -> dict[str, Any]:
    parser = pipeline.chosen().rstrip("/").rpartition("/")[2] or f"{pipeline.NAME} {pipeline.VERSION}"
    settings, libraries = estimator.get_params(), (*LIBRARIES, *KINDS[kind].libraries)
    return {
        "other_language": other_language_count(project),
        "settings": {
            name: value for name, value in settings.items() if isinstance(value, int | float | str) and value != ""
        },
        "versions": {"Towards": django_settings.VERSION}
        | {name: found.version for name in libraries for found in distributions(name=name)}
        | {"pipeline": parser, "parses": parses.version()},
    }
