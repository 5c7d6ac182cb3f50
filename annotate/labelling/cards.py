"""What the labelling page is told about an item: nothing of other people's answers, nor of whether it is a check."""

from collections.abc import Sequence
from typing import Any

from annotate.corpus.threads import attach_context
from annotate.models import Annotator, Batch, Item, Judgment, Lease, Project, Target, Tweet
from annotate.prepared import prepared
from annotate.templatetags.components import moment
from annotate.words import word_spans

_items = prepared(lambda pks: Item.objects.filter(pk__in=pks))
_tweets = prepared(lambda pks: Tweet.objects.filter(pk__in=pks))
_target_names = prepared(lambda pks: Target.objects.filter(pk__in=pks).values_list("id", "name"))
_asking_words = prepared(lambda project: Batch.objects.filter(project=project, asks_words=True).values_list("id"))


def cards(project: Project, annotator: Annotator, dealt: Sequence[Lease | Judgment]) -> list[dict[str, Any]]:
    if not dealt:
        return []
    items = {item.pk: item for item in _items([each.item_id for each in dealt])}
    tweets = _tweets([item.tweet_id for item in items.values()])
    by_pk, names = {tweet.pk: tweet for tweet in tweets}, dict(_target_names([i.target_id for i in items.values()]))
    if any(tweet.reply_to or tweet.quote_of for tweet in tweets):
        attach_context(project, tweets)
    asking = {pk for (pk,) in _asking_words(project.pk)}
    marked = dict(annotator.marks.filter(tweet__in=tweets).values_list("tweet_id", "words")) if asking else {}
    found = []
    for each in dealt:
        # On PostgreSQL an owner may have erased the tweet since it was dealt.
        if (item := items.get(each.item_id)) and (tweet := by_pk.get(item.tweet_id)) and item.target_id in names:
            words = word_spans(tweet.text) if each.batch_id in asking else None
            card = _card(item, tweet, names[item.target_id], each)
            found.append(card | {"words": words, "marked": marked.get(tweet.pk, [])})
    return found


def _card(item: Item, tweet: Tweet, target: str, dealt: Lease | Judgment) -> dict[str, Any]:
    return {
        "item": item.pk,
        "tweet": tweet.pk,
        **_post(tweet),
        "time": moment(tweet.created_at) if tweet.created_at else "",
        "isRetweet": tweet.is_retweet,
        "isReply": bool(tweet.reply_to),
        "parent": tweet.parent and _post(tweet.parent),
        "quoted": tweet.quoted and _post(tweet.quoted),
        "target": "" if target == Target.OVERALL else target,
        "mentions": item.spans,
        "isPractice": dealt.purpose == Judgment.Purpose.PRACTICE,
        "suggestion": dealt.suggestion,
        "note": dealt.note,
        "answer": {"label": dealt.label, "note": dealt.note} if isinstance(dealt, Judgment) else None,
    }


def _post(tweet: Tweet) -> dict[str, str]:
    return {"text": tweet.text, "author": tweet.author, "lang": tweet.lang}
