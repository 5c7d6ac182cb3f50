"""The tweets around a tweet."""

from collections.abc import Iterable

from annotate.models import Project, Tweet


def attach_context(project: Project, tweets: Iterable[Tweet]) -> None:
    """In one query, give each tweet the `parent` and `quoted` that components/tweet.html shows around it."""
    tweets = list(tweets)
    wanted = {post_id for tweet in tweets for post_id in (tweet.reply_to, tweet.quote_of) if post_id}
    found = {tweet.post_id: tweet for tweet in project.tweets.filter(post_id__in=wanted)}
    for tweet in tweets:
        tweet.parent, tweet.quoted = found.get(tweet.reply_to), found.get(tweet.quote_of)
