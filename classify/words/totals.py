"""Each target's commonest subjective words, counted once and stored."""

from collections import Counter, defaultdict

from django.db import transaction

from annotate.bulk import CHUNK, insert_rows
from annotate.words import word_spans
from classify.words.models import WordModel, WordTotal

WORDS_KEPT = 40


def store_totals(model: WordModel) -> None:
    """A word of a target's own name says nothing about it, and is left out."""
    by_target: dict[int, Counter[str]] = defaultdict(Counter)
    model.tweet_count = model.word_count = last = 0
    rows = model.found.order_by("tweet_id").values_list("tweet_id", "words", "keys", "tweet__items__target_id")
    for tweet_id, words, keys, target_id in rows.iterator(CHUNK):
        by_target[target_id].update(keys.split())
        if tweet_id != last:
            model.tweet_count, model.word_count, last = model.tweet_count + 1, model.word_count + len(words), tweet_id
    totals = []
    for target in model.project.targets.all():
        counts, names = by_target[target.pk], " ".join(target.names).lower()
        for start, end in word_spans(names):
            del counts[names[start:end]]
        totals += [(model.pk, target.pk, *total) for total in counts.most_common(WORDS_KEPT)]
    with transaction.atomic():
        if WordModel.objects.filter(pk=model.pk).update(tweet_count=model.tweet_count, word_count=model.word_count):
            model.totals.all().delete()
            insert_rows(WordTotal, ("model_id", "target_id", "word", "tweets"), totals)
