"""Erase tweets, with all that derives from them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from typing import Any

from django.db.models import Q
from django.dispatch import Signal

from annotate.bulk import chunks, delete_rows, listed
from annotate.corpus.totals import refresh_totals
from annotate.labelling.guidelines import erase_examples
from annotate.models import Project, RejectedRow
from annotate.readers.ids import clean_id
from annotate.turns import in_turns
from jobs.errors import Cancelled
from jobs.progress import Progress

CHUNK = 500

# Sent once tweets or items are gone, with `project` and `tweet_ids`. Rows with a foreign key go by cascade; this is for
# the files and totals that other apps keep. A resumed job sends it again.
erased = Signal()


def tweets_to_erase(project: Project, ids: str, authors: str) -> list[int]:
    """The tweets with these ids or by these authors, and their retweets, which repeat their text."""
    found: dict[int, tuple[str, int, bool]] = {}
    columns = ("pk", "post_id", "group_key", "is_retweet")
    conditions = [Q(post_id__in=some) for some in chunks(filter(None, map(clean_id, _split(ids))))]
    names = {name.removeprefix("@").casefold() for name in _split(authors, r"[,;\r\n]+")}
    known = project.tweets.exclude(author="").values_list("author", flat=True).distinct().iterator() if names else ()
    conditions += [Q(author__in=some) for some in chunks(a for a in known if a.removeprefix("@").casefold() in names)]
    for condition in conditions:
        found |= {row[0]: row[1:] for row in project.tweets.filter(condition).values_list(*columns)}
    retweets: set[int] = set()
    for originals in chunks(row for row in found.values() if not row[2]):
        keys = {key for _, key, _ in originals}
        own_ids = {post_id for post_id, _, _ in originals}
        candidates = project.tweets.filter(group_key__in=keys, is_retweet=True).values_list("pk", "retweet_of")
        retweets.update(pk for pk, retweet_of in candidates if not retweet_of or retweet_of in own_ids)
    return sorted({*found, *retweets})


def _split(typed: str, separators: str = r"[\s,;]+") -> list[str]:
    return [value.strip() for value in re.split(separators, typed) if value.strip()]


def erase_tweets(progress: Progress, *, project_id: int, tweet_ids: list[int]) -> dict[str, Any]:
    """A job."""
    project = Project.objects.get(pk=project_id)
    # A rejected row may be another copy of any of these tweets.
    RejectedRow.objects.filter(source__project=project).update(content="")
    texts = (project.tweets.filter(pk__in=pks).values_list("text", flat=True) for pks in chunks(tweet_ids))
    erase_examples(project, chain.from_iterable(texts))
    delete_corpus_rows(project, tweet_ids, (), progress)
    refresh_totals(project)
    return {"tweets": len(tweet_ids)}


def delete_corpus_rows(project: Project, tweet_ids: list[int], item_ids: Iterable[int], progress: Progress) -> None:
    """Delete these tweets, and these items of other tweets. A cancel is not heeded, since it would leave half."""
    item_ids = list(item_ids)
    done = 0
    for rows, all_pks in ((project.items, item_ids), (project.tweets, tweet_ids)):
        for pks in in_turns(chunks(all_pks, CHUNK)):
            with suppress(Cancelled):
                progress.report("Deleting", done, len(tweet_ids) + len(item_ids))
            delete_rows(rows.model, list(rows.filter(pk__in=listed(pks)).values_list("pk", flat=True)))
            done += len(pks)
    erased.send(Project, project=project, tweet_ids=tweet_ids)
