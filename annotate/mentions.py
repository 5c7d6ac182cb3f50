"""Where a text names a target: as words of its own, or as part of a handle or hashtag."""

import re
from collections.abc import Iterable
from functools import lru_cache

import regex

from annotate.words import LETTER, Span

_WORD_CHARACTER = regex.compile(rf"[{LETTER}[\p{{M}}--[\p{{Variation_Selector}}\p{{Me}}]]]", regex.V1)
_TAG_OR_LINK = regex.compile(r"https?://\S+|(?<![A-Za-z0-9])[@#]\w+")

# Where letter case shows no seam in a tag, these tell #zorpfail (Zorp) from #metalhead (not Meta).
_TAG_WORD = re.compile(
    "air(lines|ways)?|app|boycott|care|fails?|fans?|go|i?hate|help|hq|inc|i?love|mobile|news|no|official|rocks|stop"
    "|sucks?|support|team|thanks|the|uk|usa?|vote",
    re.IGNORECASE,
)
# A name this long is seldom part of another word by chance.
_DISTINCTIVE_LENGTH = 7


def fold(text: str) -> str:
    """Lower case that keeps every offset, which `str.lower` alone does not for İ."""
    return text.lower() if text.isascii() else _alike(text).lower().replace("ς", "σ")


def _alike(text: str) -> str:
    # Faster than `str.translate`.
    return text.replace("İ", "i").replace("ı", "i").replace("’", "'").replace("‘", "'")


def name_key(name: str) -> str:
    """Equal for two spellings of one name."""
    return " ".join(fold(name).split())


class MentionFinder:
    """Finds one target, given its name and aliases."""

    def __init__(self, names: Iterable[str]) -> None:
        spellings = {tuple(key.split()) for key in map(name_key, names) if key}
        self._patterns = [(words[0], re.compile(r"[\s_]*".join(map(re.escape, words))), words) for words in spellings]

    def find(self, text: str) -> list[Span]:
        """Spans in order, without overlap. A mention inside a handle or hashtag spans all of it."""
        folded = fold(text)
        matches = [
            (match.span(), len(match[0].split()) == len(words))
            for first_word, pattern, words in self._patterns
            if first_word in folded
            for match in pattern.finditer(folded)
        ]
        if not matches:
            return []
        enclosures = [match.span() for match in _TAG_OR_LINK.finditer(text)]
        spans = []
        for (start, end), is_spaced in matches:
            for first, last in enclosures:
                if first < start and end <= last:
                    if text[first] in "@#" and _is_part_of_tag(text[first:last], start - first, end - first):
                        spans.append((first, last))
                    break
            else:
                if is_spaced and _stands_alone(text, start, end):
                    spans.append((start - 1 if any(start - 1 == span[0] for span in enclosures) else start, end))
        return _merged(spans) if len(spans) > 1 else spans


def _is_inside_word(text: str, offset: int) -> bool:
    return 0 < offset < len(text) and _is_word_character(text[offset - 1]) and _is_word_character(text[offset])


@lru_cache(maxsize=4096)
def _is_word_character(character: str) -> bool:
    return bool(_WORD_CHARACTER.match(character))


def _stands_alone(text: str, start: int, end: int) -> bool:
    ends_in_longer_tag = text[start] in "@#" and text[end : end + 1] == "_"
    return not (_is_inside_word(text, start) or _is_inside_word(text, end) or ends_in_longer_tag)


def _is_seam(text: str, offset: int) -> bool:
    """Whether a word of a tag starts here, as at the F of #ZorpFail, #USFail and #zorp_fail."""
    if not _is_inside_word(text, offset):
        return True
    before, here, after = text[offset - 1], text[offset], text[offset + 1 : offset + 2]
    return before.isdigit() != here.isdigit() or (here.isupper() and (before.islower() or after.islower()))


@lru_cache(maxsize=4096)
def _is_part_of_tag(tag: str, start: int, end: int) -> bool:
    def is_separate(offset: int, rest: str) -> bool:
        is_long_name_beside_word = end - start >= _DISTINCTIVE_LENGTH and len(rest) >= 3
        return _is_seam(tag, offset) or bool(_TAG_WORD.fullmatch(rest)) or is_long_name_beside_word

    return is_separate(start, tag[1:start]) and is_separate(end, tag[end:])


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
