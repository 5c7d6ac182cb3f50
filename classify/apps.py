from typing import Any

from django.apps import AppConfig


class ClassifyConfig(AppConfig):
    name = "classify"

    def ready(self) -> None:
        from annotate.files.erasing import erased

        erased.connect(forget_tweets)


def forget_tweets(project: Any, tweet_ids: list[int], **_: Any) -> None:
    """Predictions and frozen labels go by cascade. The imports wait, so that no command pays for them at its start."""
    from classify.models import LearningCurve
    from classify.results import stored
    from classify.training import answer_cache, comparing, encoding_cache, held_out, parse_cache, runs, workshop
    from classify.training.training_data import training_data
    from classify.words.outcomes import forget_erased
    from classify.words.totals import store_totals

    for word_model in project.word_models.all():
        forget_erased(word_model)
    if applied := project.word_models.applied():
        store_totals(applied)
    stored.forget(project)
    parse_cache.forget(project.pk, tweet_ids)
    encoding_cache.forget(project.pk, tweet_ids)
    if tweet_ids:  # Its checkpoints hold words of the tweets.
        workshop.forget(project.pk)
    answer_cache.forget(project.models.all())
    for model in project.models.visible():
        before = model.scores
        held_out.store_scores(model)
        if model.scores != before:
            LearningCurve.objects.filter(model=model).delete()
    for run in project.runs.visible():
        runs.sum_up(run)
    if project.models.exists():
        comparing.refresh(project, training_data(project))
