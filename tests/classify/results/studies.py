"""Projects with known true labels, and a run whose model is wrong in a known way."""

import io
import json
from zlib import crc32

from django.core.management import call_command

from annotate.corpus.search import index_tweets
from annotate.corpus.totals import refresh_totals
from annotate.labelling.batches import draw_random
from annotate.labels import SENTIMENTS
from annotate.mentions import name_key
from annotate.models import Item, Tweet
from classify.models import Prediction
from classify.training.runs import store_totals
from tests.building import answer

# The model takes "fine" for positive, so it counts 50, 10 and 40% where the truth is 20, 40 and 40%.
WORDS = ["superb"] * 2 + ["fine"] * 3 + ["out"] + ["awful"] * 4
TRUTH = {"superb": "positive", "fine": "neutral", "out": "neutral", "awful": "negative", "metal": "not_about_target"}
SAID = {
    "superb": (0.9, 0.05, 0.05),
    "fine": (0.6, 0.35, 0.05),
    "out": (0.1, 0.8, 0.1),
    "awful": (0.05, 0.05, 0.9),
    "metal": (0.1, 0.8, 0.1),
}


def add_items(project, count, target="Zorp", words=WORDS, fields=lambda number: {}):
    start = project.tweets.count()
    texts = [f"{target} {start + number} is {words[number % len(words)]}" for number in range(count)]
    tweets = Tweet.objects.bulk_create(
        Tweet(
            project=project,
            post_id=start + number,
            **{"text": text, "group_key": crc32(text.encode())} | fields(number),
        )
        for number, text in enumerate(texts)
    )
    index_tweets([(tweet.pk, tweet.text) for tweet in tweets])
    target, _ = project.targets.get_or_create(key=name_key(target), defaults={"name": target})
    items = Item.objects.bulk_create(Item(project=project, tweet=tweet, target=target) for tweet in tweets)
    refresh_totals(project)
    return items


def word_of(item):
    return item.tweet.text.split()[-1]


def classify(project):
    card = {"lexicon": "VADER", "trained_on": 10}
    model = project.models.first() or project.models.create(number=1, is_visible=True, card=card)
    run = project.runs.create(model=model, is_visible=True, last_item_id=project.items.latest("pk").pk)
    predictions = []
    for item in project.items.select_related("tweet"):
        said = SAID[word_of(item)]
        label = SENTIMENTS[said.index(max(said))]
        values = {f"p_{each}": value for each, value in zip(SENTIMENTS, said, strict=True)} | {"confidence": max(said)}
        predictions.append(
            Prediction(run=run, item=item, target_id=item.target_id, label=label, text_label=label, **values)
        )
    Prediction.objects.bulk_create(predictions)
    store_totals(run)
    return run


def label_truly(batch, most=None):
    for entry in batch.entries.select_related("item__tweet", "item__project").order_by("position")[:most]:
        answer(entry.item, "ana", TRUTH[word_of(entry.item)])


def label_sample(project, size, **options):
    batch = draw_random(project, size, seed=1, **options)
    label_truly(batch)
    return batch


def shares(*options, target="Zorp"):
    """What the command says of one target, by label."""
    call_command("shares", "study", "--json", *options, stdout=(output := io.StringIO()), stderr=io.StringIO())
    result = json.loads(output.getvalue())
    return {row["label"]: row for row in result["shares"] + result["left_out"] if row["target"] == target}
