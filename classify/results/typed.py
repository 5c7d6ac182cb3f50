"""Type any target: find the tweets that mention it and classify them, with no change to the project."""

import re
from collections.abc import Iterator
from contextlib import closing
from hashlib import blake2b
from typing import Any

from annotate.bulk import CHUNK
from annotate.corpus.targets import MAX_NAME_LENGTH
from annotate.mentions import MentionFinder, name_key
from annotate.models import Project, Target
from classify.models import Model
from classify.results import stored
from classify.results.classified import Row
from classify.training.predicting import answers
from classify.training.questions import Question
from jobs.errors import UserError
from jobs.progress import Progress

# Stands where a stored target's id would.
TYPED = 0
MOST_NAMES = 20


def names_in(typed: str) -> list[str]:
    """A name, and after commas its aliases."""
    names = [" ".join(name.split()) for name in re.split(r"[,;]", typed) if name.strip()]
    if not names:
        raise UserError("Type the name of a target.")
    if len(names) > MOST_NAMES or max(map(len, names)) > MAX_NAME_LENGTH:
        raise UserError(f"Type at most {MOST_NAMES} names, each of at most {MAX_NAME_LENGTH} characters.")
    return names


def known_target(project: Project, typed: str) -> Target | None:
    """The project's target of this name or alias."""
    key = name_key(typed)
    by_alias = (target for target in project.targets.filter(is_declared=True) if key in map(name_key, target.aliases))
    return project.targets.filter(key=key).first() or next(by_alias, None)


def stored_name(model_id: int, names: list[str]) -> str:
    return f"model-{model_id}-{blake2b(','.join(map(name_key, names)).encode(), digest_size=8).hexdigest()}"


def classify_typed(progress: Progress, *, model_id: int, names: list[str]) -> dict[str, Any]:
    """A job."""
    model = Model.objects.select_related("project").filter(pk=model_id).first()
    if model is None:
        raise UserError("This model has been deleted.")
    stored.save(model.project, stored_name(model_id, names), _rows(model, names, progress))
    return {}


def _rows(model: Model, names: list[str], progress: Progress) -> Iterator[Row]:
    tweets = model.project.tweets.values_list("pk", "group_key", "is_retweet", "created_at", "meta")
    with closing(answers(model, _mentions(model.project, names, progress))) as batches:
        for questions, probabilities in batches:
            found = dict(zip((question.tweet_id for question in questions), probabilities.tolist(), strict=True))
            for pk, group_key, is_retweet, created_at, meta in tweets.filter(pk__in=found).order_by("pk"):
                yield Row(0, pk, TYPED, group_key, is_retweet, created_at, meta, found[pk])


def _mentions(project: Project, names: list[str], progress: Progress) -> Iterator[Question]:
    finder = MentionFinder(names)
    tweets = project.tweets.filter(is_context=False).order_by("pk").values_list("pk", "text", "group_key")
    after = searched = 0
    while chunk := list(tweets.filter(pk__gt=after)[:CHUNK]):
        for pk, text, group_key in chunk:
            searched += 1
            if spans := finder.find(text):
                progress.report("Finding and classifying", searched, project.tweet_count)
                yield Question(pk, text, group_key, TYPED, names[0], spans)
        progress.report("Finding and classifying", searched, project.tweet_count)
        after = chunk[-1][0]
