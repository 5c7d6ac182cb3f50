"""What counts as a word, in any script, for marking and for agreement on marks."""

import regex

Span = tuple[int, int]

# These scripts put no space between words, so each character stands alone.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
LETTER = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]]"
EMOJI = r"\p{Extended_Pictographic}\p{Regional_Indicator}"
_LETTERS = rf"{LETTER}[{LETTER}\p{{M}}_\u200c]*"
_WORD = regex.compile(rf"{_LETTERS}(?:['’]{_LETTERS})*|(?=[{UNSPACED}{EMOJI}])\X", regex.V1)


def word_spans(text: str) -> list[Span]:
    return [match.span() for match in _WORD.finditer(text)]
