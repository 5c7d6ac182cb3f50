"""Jiang et al., section 3.1: the normal form of a word, and its stem."""

import math
import re
import unicodedata
from functools import lru_cache

from classify.linguistics.word_tables import RARE, log_frequencies, table

SHORTHAND = {
    "u": "you", "ya": "you", "ur": "your", "r": "are", "luv": "love", "gud": "good", "gr8": "great", "h8": "hate",
    "b4": "before", "ppl": "people", "bc": "because", "coz": "because", "wat": "what", "wut": "what", "teh": "the",
    "sux": "sucks", "rox": "rocks", "kool": "cool", "kewl": "cool", "tho": "though", "thru": "through",
    "nite": "night", "tonite": "tonight", "2day": "today", "abt": "about", "rly": "really", "srsly": "seriously",
    "soo": "so", "nvr": "never", "thnx": "thanks", "thanx": "thanks", "awsome": "awesome",
}  # fmt: skip
# Spellings by ear and slips of the finger. General edit distance would turn unknown names into common words.
RESPELLINGS = {"u(?=[vm]e)": "o", "z$": "s", "in$": "ing", "ie": "ei", "ei": "ie", r"(.)\1$": r"\1"}
# Log-probabilities of a word in general text.
COMMON, UNCOMMON = -12.0, -13.0
# How much likelier another spelling must be before it replaces what was written.
CLEARLY_LIKELIER = math.log(30)
LONGEST_WORD = 24
STRETCH = re.compile(r"([^\W\d])\1{2,}")
STEMS_MISSED = {"'s": "be", "does": "do"}
INFLECTED = {"NNS": "noun", "JJR": "adj", "JJS": "adj", "RBR": "adv", "RBS": "adv"} | dict.fromkeys(
    ("VBD", "VBG", "VBN", "VBP", "VBZ"), "verb"
)


def frequency(word: str) -> float:
    return log_frequencies().get(word, RARE)


@lru_cache(maxsize=50_000)
def normalise(written: str) -> str:
    """Lower-case and respell: "Gooood" is "good" and "luve" is "love"."""
    word = _shrink("".join(unicodedata.normalize("NFKC", written).lower().split()))
    word = SHORTHAND.get(word) or table("lexeme_norm").get(word, word).replace(" ", "-")
    if len(word) < 4 or frequency(word) > UNCOMMON or written.istitle():
        return word
    best = max((re.sub(slip, meant, word, count=1) for slip, meant in RESPELLINGS.items()), key=frequency)
    return best if frequency(best) > frequency(word) + CLEARLY_LIKELIER else word


def _shrink(word: str) -> str:
    """Cut each stretched letter to two, then to one where that is clearly the word meant."""
    if len(set(word)) == 1 or not STRETCH.search(word):
        return word
    spellings = [STRETCH.sub(r"\1\1", word)]
    for letter in sorted(set(STRETCH.findall(word)))[:4]:
        spellings += [spelling.replace(letter * 2, letter) for spelling in spellings]
    best = max(spellings, key=frequency)
    doubled = spellings[0]
    return doubled if frequency(doubled) > max(UNCOMMON, frequency(best) - CLEARLY_LIKELIER) else best


@lru_cache(maxsize=50_000)
def stem(word: str, tag: str) -> str:
    """The dictionary form, which depends on the tag: "better" is "well" as an adverb and "good" as an adjective."""
    if tag not in INFLECTED:
        return word
    if word in STEMS_MISSED:
        return STEMS_MISSED[word]
    if irregular := table("lemma_exc")[INFLECTED[tag]].get(word):
        return irregular[0]
    return table("lemma_lookup").get(word, word).replace(" ", "-")


@lru_cache(maxsize=20_000)
def hashtag_words(hashtag: str) -> tuple[str, ...]:
    """The likeliest way to read a hashtag as words: "#epicfail" is "epic fail"."""
    return tuple(word for letters in re.findall(r"[^\W\d_]+", hashtag[:100]) for word in _split(letters))


def _split(letters: str) -> tuple[str, ...]:
    known = log_frequencies()
    best: list[tuple[float, tuple[str, ...]]] = [(0.0, ())]
    for end in range(1, len(letters) + 1):
        best.append(
            max(
                (best[start][0] + known.get(word := letters[start:end], RARE - len(word)), (*best[start][1], word))
                for start in range(max(0, end - LONGEST_WORD), end)
            )
        )
    return best[-1][1]
