"""Jiang et al., section 3.2: the features that take no notice of the target."""

from classify.linguistics.lexicons import Lexicon
from classify.linguistics.parses import Parse

Features = dict[str, float]


def content_features(parse: Parse) -> Features:
    """The presence of each word, punctuation mark, emoticon and hashtag."""
    return {f"word:{stem}": 1.0 for stem in parse.stems}


def valences(words: list[str], stems: list[str], lexicon: Lexicon) -> list[float]:
    return [lexicon.get(word) or lexicon.get(stem, 0.0) for word, stem in zip(words, stems, strict=True)]


def lexicon_features(parse: Parse, lexicon: Lexicon) -> Features:
    """How many positive and how many negative words the tweet holds."""
    priors = valences(parse.words, parse.stems, lexicon)
    return {
        "lexicon:positive": sum(prior > 0 for prior in priors),
        "lexicon:negative": sum(prior < 0 for prior in priors),
    }
