"""Search by words. Python splits and folds them, so that SQLite and PostgreSQL match alike."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import regex
from django.db import connection
from django.db.models import Q
from django.db.models.expressions import RawSQL

from annotate.bulk import insert_rows
from annotate.models import TweetWords
from annotate.paging import ALL_KEYS, Keys
from annotate.words import EMOJI, LETTER, UNSPACED

MAX_WORD_LENGTH = 60
MAX_QUERY_LENGTH = 500

_ASCII_WORD = re.compile(rf"[a-z0-9]{{1,{MAX_WORD_LENGTH}}}")
_WORD = regex.compile(rf"{LETTER}[{LETTER}\p{{M}}]{{0,{MAX_WORD_LENGTH - 1}}}|[{UNSPACED}{EMOJI}]", regex.V1)
_ACCENTS = re.compile("[\u0300-\u036f\ufe0f]")
_TERM = re.compile(r'(-?)(?:["“]([^"”]*)["”]?|(\S+))')


def search_words(text: str) -> list[str]:
    """Without case, accents or punctuation, so "zorp" finds @Zorp and #zorp."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    words: list[str] = _WORD.findall(_ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()))
    return words


def index_tweets(tweets: Sequence[tuple[int, str]]) -> None:
    """Make new tweets findable, given each one's key and text. To change a text, first delete its TweetWords row."""
    rows = [(tweet_id, f" {' '.join(search_words(text))} ") for tweet_id, text in tweets]
    insert_rows(TweetWords, ("tweet_id", "words"), rows)
    if connection.vendor == "sqlite":
        # A trigger would do this several times more slowly. Deleting does go by trigger.
        with connection.cursor() as cursor:
            cursor.executemany("INSERT INTO annotate_search (rowid, words) VALUES (%s, %s)", rows)


def rebuild_index() -> None:
    """After TweetWords rows were written by other means, as in a restore."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("INSERT INTO annotate_search (annotate_search) VALUES ('rebuild')")


@dataclass(frozen=True)
class _Phrase:
    words: list[str]
    is_prefix: bool

    def tweet_ids(self, keys: Keys) -> RawSQL:
        if connection.vendor == "sqlite":
            phrase = f'"{" ".join(self.words)}"{"*" * self.is_prefix}'
            return RawSQL(
                "SELECT rowid FROM annotate_search WHERE annotate_search MATCH %s AND rowid BETWEEN %s AND %s",
                [phrase, *keys],
            )
        # The index knows no word order, so LIKE checks it on the rows that have every word.
        every_word = " & ".join(f"'{word}'" for word in self.words) + ":*" * self.is_prefix
        return RawSQL(
            "SELECT tweet_id FROM annotate_tweetwords "
            "WHERE array_to_tsvector(string_to_array(nullif(btrim(words), ''), ' ')) @@ %s::tsquery AND words LIKE %s "
            "AND tweet_id BETWEEN %s AND %s",
            [every_word, f"% {' '.join(self.words)}{'' if self.is_prefix else ' '}%", *keys],
        )


def matching(query: str, tweet_field: str = "pk", keys: Keys = ALL_KEYS) -> Q:
    """A filter for tweets that hold every word. Knows "a phrase", a prefix* and an -excluded word.

    `tweet_field` leads from the filtered model to the tweet's key, such as "tweet_id" for items. The caller
    promises to look only at tweets with these `keys`.
    """
    condition = Q()
    for minus, quoted, bare in _TERM.findall(query[:MAX_QUERY_LENGTH]):
        if words := search_words(quoted or bare):
            holds = Q(**{f"{tweet_field}__in": _Phrase(words, bare.endswith("*")).tweet_ids(keys)})
            condition &= ~holds if minus else holds
    is_only_punctuation = query.strip() and not condition
    return Q(pk__in=[]) if is_only_punctuation else condition
