"""What the labelling page is told about an item: nothing of other people's answers, nor of whether it is a check."""

from collections.abc import Sequence
from typing import Any

from annotate.corpus.threads import attach_context
from annotate.models import Annotator, Item, Judgment, Lease, Project, Target, Tweet
from annotate.templatetags.components import moment
from annotate.words import word_spans


def cards(project: Project, annotator: Annotator, dealt: Sequence[Lease | Judgment]) -> list[dict[str, Any]]:
    if not dealt:
        return []
    items = Item.objects.select_related("tweet", "target").in_bulk([each.item_id for each in dealt])
    tweets = [item.tweet for item in items.values()]
    if any(tweet.reply_to or tweet.quote_of for tweet in tweets):
        attach_context(project, tweets)
    asking = set(project.batches.filter(asks_words=True).values_list("pk", flat=True))
    marked = dict(annotator.marks.filter(tweet__in=tweets).values_list("tweet_id", "words")) if asking else {}
    found = []
    for each in dealt:
        # On PostgreSQL an owner may have erased the tweet since it was dealt.
        if item := items.get(each.item_id):
            words = word_spans(item.tweet.text) if each.batch_id in asking else None
            found.append(_card(item, each) | {"words": words, "marked": marked.get(item.tweet_id, [])})
    return found


def _card(item: Item, dealt: Lease | Judgment) -> dict[str, Any]:
    tweet = item.tweet
    return {
        "item": item.pk,
        "tweet": tweet.pk,
        **_post(tweet),
        "time": moment(tweet.created_at) if tweet.created_at else "",
        "isRetweet": tweet.is_retweet,
        "isReply": bool(tweet.reply_to),
        "parent": tweet.parent and _post(tweet.parent),
        "quoted": tweet.quoted and _post(tweet.quoted),
        "target": "" if item.target.name == Target.OVERALL else item.target.name,
        "mentions": item.spans,
        "isPractice": dealt.purpose == Judgment.Purpose.PRACTICE,
        "suggestion": dealt.suggestion,
        "note": dealt.note,
        "answer": {"label": dealt.label, "note": dealt.note} if isinstance(dealt, Judgment) else None,
    }


def _post(tweet: Tweet) -> dict[str, str]:
    return {"text": tweet.text, "author": tweet.author, "lang": tweet.lang}
