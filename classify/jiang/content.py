"""Jiang et al., section 3.2: the features that take no notice of the target."""

from collections import Counter
from collections.abc import Iterable

from classify.linguistics.lexicons import Lexicon

# A feature's name is its family, a colon and the particular.
Features = dict[str, float]


def content_features(stems: Iterable[str], value: float = 1.0) -> Features:
    """The presence of each word, punctuation mark, emoticon and hashtag."""
    return {f"word:{stem}": value for stem in stems}


def valences(words: list[str], stems: list[str], lexicon: Lexicon) -> dict[int, float]:
    """The prior polarity of each token that has one."""
    return {
        token: valence
        for token, word in enumerate(words)
        if (valence := lexicon.get(word) or lexicon.get(stems[token]))
    }


def lexicon_features(priors: Iterable[float]) -> Features:
    """How many positive and how many negative words the tweet holds."""
    return dict(Counter("count:positive" if prior > 0 else "count:negative" for prior in priors))
