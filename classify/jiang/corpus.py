"""Labelled files as examples, with no project or database."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from annotate.labels import CODES, SENTIMENTS
from annotate.mentions import MentionFinder, name_key
from annotate.readers.reading import read
from annotate.readers.record import FileError, Record, Rejection
from annotate.readers.survey import Options
from classify.jiang.association import as_terms, find_terms
from classify.jiang.examples import Example, Spans
from classify.jiang.extended_targets import Terms
from classify.linguistics.parser import parse
from classify.linguistics.parses import Parse
from jobs.errors import UserError

NO_LABEL = -1
WHOLE_TWEET = "overall"


@dataclass(frozen=True)
class Corpus:
    """Tweets and their parses by id. The other lists and arrays have one entry per item."""

    tweets: dict[str, Record]
    parses: dict[str, Parse]
    tweet_ids: list[str]
    examples: list[Example]
    labels: np.ndarray  # codes of SENTIMENTS, or NO_LABEL
    terms: Terms
    rejected: int


def read_corpus(paths: Iterable[Path], options: Options | None = None) -> Corpus:
    tweets: dict[str, Record] = {}
    votes: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    rejected = 0
    spellings: dict[str, str] = {}

    def named(target: str) -> str:
        return spellings.setdefault(name_key(target), target)

    for entry in (entry for path in paths for entry in _entries(path, options)):
        if not isinstance(entry, Record):
            rejected += isinstance(entry, Rejection)
        elif entry.text is None or tweets.setdefault(entry.id, entry).text != entry.text:
            rejected += 1
        else:
            if entry.target:
                votes.setdefault((entry.id, named(entry.target)), [])
            for answer in entry.answers:
                if answer.label:
                    votes[entry.id, named(answer.target or entry.target or WHOLE_TWEET)].append(answer.label)
    texts = list(dict.fromkeys(tweet.text or "" for tweet in tweets.values()))
    parse_of = dict(zip(texts, parse(texts), strict=True))
    parses = {tweet.id: parse_of[tweet.text or ""] for tweet in tweets.values()}
    finders = {target: MentionFinder([target] if target != WHOLE_TWEET else []) for _, target in votes}
    targets: dict[str, dict[str, Spans]] = {tweet_id: {} for tweet_id in tweets}
    for tweet_id, target in votes:
        given = tweets[tweet_id].mentions if tweets[tweet_id].target == target else None
        targets[tweet_id][target] = given or finders[target].find(parses[tweet_id].text)
    return Corpus(
        tweets,
        parses,
        [tweet_id for tweet_id, _ in votes],
        [Example(parses[tweet_id], target, targets[tweet_id][target]) for tweet_id, target in votes],
        np.array([_majority(answers) for answers in votes.values()], dtype=int),
        as_terms(find_terms((parses[tweet_id], targets[tweet_id]) for tweet_id in tweets)),
        rejected,
    )


def _entries(path: Path, options: Options | None) -> list[object]:
    try:
        return list(read(path, options))
    except FileError as error:
        raise UserError(f"{path}: {error}") from error
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error


def _majority(answers: list[str]) -> int:
    ranked = [*Counter(answers).most_common(2), ("", 0), ("", 0)]
    (first, most), (_, next_most) = ranked[:2]
    return CODES[first] if most > next_most and first in SENTIMENTS else NO_LABEL
