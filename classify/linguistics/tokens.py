"""Jiang et al., section 3.1: cut a tweet into normalised tokens that keep their offsets into the stored text."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from classify.linguistics.spelling import COMMON, frequency, normalise

# Tags of the tokens that the parser never sees. They stand outside the tree.
URL, RETWEET, EMOTICON, HASHTAG, HANDLE = "URL", "RT", "EMO", "HASHTAG", "HANDLE"

APOSTROPHE = r"(?:['’‘`´ʼ]| ` )"
AUXILIARY = r"(?:do|does|did|is|are|was|were|has|have|had|could|should|would|ca|wo|ai)"
LETTER = r"(?:[^\W_ʼ]|[\u0300-\u036f])"
PICTURE = r"[\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]"
MOUTH = r"(?:\)+|\(+|-[LR]RB-|[\]\[]|[DPpO/\\|*](?![\w/\\]))"
TOKEN = re.compile(
    "|".join(
        f"(?P<{kind}>{pattern})"
        for kind, pattern in {
            "url": r"(?i:https?://|www\.|pic\.twitter\.com/)\S+",
            "retweet": r"(?i:\bRT)(?: ?@\w+(?: ?:)?|\b(?= ?:))",
            "handle": r"(?<!\w)@\w+",
            "hashtag": r"#\w*[^\W\d]\w*",
            "emoticon": rf"[:;=]'?(?:-(?![LR]RB-))?{MOUTH}|(?:<|&lt;)/?3+(?!\d)|\b[xX]D+\b|\^_*\^|-_+-|\bT_T\b",
            "emoji": rf"[\U0001f1e6-\U0001f1ff]{{2}}|{PICTURE}(?:[\ufe0f\U0001f3fb-\U0001f3ff]|\u200d{PICTURE})*",
            "bracket": r"-[LR][RSC]B-",
            "entity": r"&(?:[a-z]{2,6}|#\d{2,6});",
            "negated": rf"(?i:{LETTER}{{1,6}}? ?n{APOSTROPHE}t|{AUXILIARY}nt|cannot)\b",
            "clitic": rf"(?:(?<=\w){APOSTROPHE}|(?<=\w )(?:' ?|` ))(?i:s|m|re|ve|ll|d)\b",
            "joined": r"(?i:im|ive|youre|theyre|thats|hes|shes)\b",
            "number": r"\d+(?:[.,:]\d+)+",
            "initials": r"(?:[A-Za-z]\.){2,}(?:[A-Z]\b)?|[A-Z]\.[A-Z]\b",
            "word": rf"(?:\$(?=[A-Za-z]))?{LETTER}+",
            "run": r"[!?]{2,}|\.(?: ?\.)+|-{2,}|''|``",
            "mark": r"[^\s\x00-\x1f\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0f\ufeff\ud800-\udfff]",
        }.items()
    )
)
NOT = re.compile(rf"(?i) ?(n{APOSTROPHE}?t|not)$")
STRETCHED_MOUTH = re.compile(r"(.)\1+$")
BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
PLAIN = (
    dict.fromkeys(("“", "”", "„", "«", "»", "''", "``"), '"') | dict.fromkeys("‘’`´ʼ", "'") | {"…": "...", "—": "--"}
)
BEFORE_NOT = {"ca": "can", "wo": "will", "ai": "is", "sha": "shall"}
CLITICS = {"s": "'s", "m": "am", "re": "are", "ve": "have", "ll": "will", "d": "would"}


class Token(NamedTuple):
    start: int
    end: int
    word: str  # lower-case and respelt; never empty, and without spaces
    shown: str  # what the parser reads
    tag: str = ""  # set where the token stays outside the tree


def tokenise(text: str) -> list[Token]:
    tokens = [token for match in TOKEN.finditer(text) for token in _read(match)]
    _set_aside_addressees(tokens)
    _set_aside_topics(tokens)
    return tokens


def _read(match: re.Match[str]) -> Iterator[Token]:
    written, (start, end) = match.group(), match.span()
    match match.lastgroup:
        case "word":
            word = normalise(written)
            yield Token(start, end, word, _shown(written, word))
        case "url":
            yield Token(start, end, "<url>", "", URL)
        case "retweet":
            yield Token(start, end, "rt", "", RETWEET)
        case "handle":
            yield Token(start, end, written.lower(), written[1:].capitalize())
        case "hashtag":
            yield Token(start, end, written.lower(), written[1:])
        case "emoticon":
            face = html.unescape(written).replace("-LRB-", "(").replace("-RRB-", ")")
            yield Token(start, end, STRETCHED_MOUTH.sub(r"\1", face).lower(), "", EMOTICON)
        case "emoji":
            is_flag = "\U0001f1e6" <= written[0] <= "\U0001f1ff"
            yield Token(start, end, written if is_flag else written[0], "", EMOTICON)
        case "negated":
            verb = NOT.split(written)[0]
            word = BEFORE_NOT.get(verb.lower(), verb.lower())
            yield Token(start, start + len(verb), word, word)
            yield Token(end - len(written[len(verb) :].lstrip()), end, "not", "not")
        case "clitic":
            word = CLITICS[written.lstrip("'’‘`´ʼ ").casefold()]
            yield Token(end - len(written.lstrip()), end, word, word)
        case "joined":
            cut = len(written) - (2 if written[-1] in "eE" else 1)
            pronoun, verb = written[:cut].lower(), CLITICS[written[cut:].casefold()]
            yield Token(start, start + cut, pronoun, _shown(pronoun, pronoun))
            yield Token(start + cut, end, verb, verb)
        case "run" if written[0] in "!?":
            yield Token(start, end, "?!" if len(set(written)) > 1 else written[:2], written[0])
        case "run" if written[0] in ".-":
            mark = "..." if written[0] == "." else "--"
            yield Token(start, end, mark, mark)
        case _:
            if plain := html.unescape(BRACKETS.get(written, written)).strip():
                plain = PLAIN.get(plain, plain)
                yield Token(start, end, plain.lower(), plain)


def _shown(written: str, word: str) -> str:
    """The parser learned from edited prose, where capitals mark names and never shouting."""
    if word == "i":
        return "I"
    if written.isupper() and len(written) > 1 and frequency(word) > COMMON and word != "us":
        return word
    if written.lower() == word:
        return written
    return word.capitalize() if written.istitle() else word


def _set_aside_addressees(tokens: list[Token]) -> None:
    """Of the handles that open a reply, only the last can be part of its first sentence."""
    opening = [index for index, token in enumerate(tokens) if not token.tag]
    for index, following in pairwise(opening):
        if not (is_handle(tokens[index].word) and is_handle(tokens[following].word)):
            break
        tokens[index] = tokens[index]._replace(tag=HANDLE)


def _set_aside_topics(tokens: list[Token]) -> None:
    """Hashtags that trail a tweet label it. Only one that follows a word directly can be part of the sentence."""
    for index in range(len(tokens) - 1, 0, -1):
        token, before = tokens[index], tokens[index - 1]
        if is_hashtag(token.word) and not before.word[0].isalpha():
            tokens[index] = token._replace(tag=HASHTAG)
        elif not token.tag:
            break


def is_handle(word: str) -> bool:
    return word[0] == "@" and len(word) > 1


def is_hashtag(word: str) -> bool:
    return word[0] == "#" and len(word) > 1
