"""The words that set each label's tweets apart from the others."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from math import log, sqrt

from annotate.corpus.search import search_words

WORDS_SHOWN = 12
FEWEST_TWEETS = 3
# In standard errors. Below it, a word's lead is mostly chance.
LEAST_LEAD = 1.5
PRIOR_TWEETS = 20

_LINKS_AND_HANDLES = re.compile(r"https?://\S+|@\w+|&\w+;")
_FUNCTION_WORDS = """about all also am an and any are as at be been being but by can could did didn do does doesn don
for from get got had has have he her here him his how if in into is isn it its just ll me my of on or our out re rt she
so than that the their them then there these they this to too up us ve was wasn we were what when which who will with
won would you your"""


def typical_words(texts_by_label: Sequence[Iterable[str]], left_out: Iterable[str]) -> list[list[str]]:
    """Ranks by log odds over its standard error, shrunk towards the word's overall rate (Monroe et al., 2008)."""
    ignored = {*_FUNCTION_WORDS.split(), *(word for name in left_out for word in search_words(name))}
    tweets = [[_words(text) - ignored for text in texts] for texts in texts_by_label]
    counts = [Counter(word for words in labelled for word in words) for labelled in tweets]
    overall, total = sum(counts, Counter[str]()), sum(map(len, tweets))

    def lead(word: str, own: int, size: int) -> float:
        rate = (overall[word] + 0.5) / (total + 1)
        others = overall[word] - own
        cells = [count + PRIOR_TWEETS * rate for count in (own, others)]
        cells += [count + PRIOR_TWEETS * (1 - rate) for count in (size - own, total - size - others)]
        return log(cells[0] * cells[3] / (cells[1] * cells[2])) / sqrt(sum(1 / cell for cell in cells))

    ranked = [
        sorted((-lead(word, own, len(labelled)), word) for word, own in found.items() if own >= FEWEST_TWEETS)
        for labelled, found in zip(tweets, counts, strict=True)
    ]
    return [[word for behind, word in words[:WORDS_SHOWN] if -behind >= LEAST_LEAD] for words in ranked]


def _words(text: str) -> set[str]:
    words = search_words(_LINKS_AND_HANDLES.sub(" ", text))
    return {word for word in words if not word.isdigit() and (len(word) > 1 or not word.isascii())}
