"""Put tweets, items and answers into a project, one at a time."""

from zlib import crc32

from annotate.corpus.search import index_tweets
from annotate.corpus.totals import refresh_totals
from annotate.judgments import record_judgment
from annotate.mentions import MentionFinder, name_key
from jobs import running
from jobs.models import Job

PASSWORD = "a long enough password"


def add_tweet(project, text, **fields):
    fields = {"post_id": f"t{project.tweets.count() + 1}", "group_key": crc32(text.encode())} | fields
    tweet = project.tweets.create(text=text, **fields)
    index_tweets([(tweet.pk, text)])
    refresh_totals(project)
    return tweet


def add_item(project, text, target="Zorp", answers=None, **tweet_fields):
    """`text` may be a stored tweet. `answers` is a label by each annotator's name."""
    tweet = add_tweet(project, text, **tweet_fields) if isinstance(text, str) else text
    target, _ = project.targets.get_or_create(key=name_key(target), defaults={"name": target})
    item = project.items.create(tweet=tweet, target=target, spans=MentionFinder(target.names).find(tweet.text))
    for name, label in (answers or {}).items():
        answer(item, name, label)
    refresh_totals(project)
    item.refresh_from_db()
    return item


def answer(item, name, label, **details):
    annotator, _ = item.project.annotators.get_or_create(name=name)
    return record_judgment(item.project, item.pk, annotator, label, **details)


def run_queued_jobs():
    """Do in this process what a worker would. Returns the results, and raises the first error."""
    results = []
    while job := Job.objects.filter(state=Job.State.QUEUED).first():
        results.append(running.execute(running.claim(job.pk)))
    return results
