"""The baseline of Jiang et al., Tables 1 and 3: Barbosa and Feng's (2010) abstract features, which hold no words."""

from collections import Counter

from classify.jiang.content import Features
from classify.linguistics.lexicons import STRONG, Lexicon
from classify.linguistics.parses import Parse
from classify.linguistics.tokens import EMOTICON, RETWEET, URL, is_handle, is_hashtag

MARKS = {RETWEET: "retweet", URL: "link", EMOTICON: "emoticon"}


def abstract_features(parse: Parse, lexicon: Lexicon) -> Features:
    counts: Counter[str] = Counter()
    for token, (word, tag) in enumerate(zip(parse.words, parse.tags, strict=True)):
        written = parse.text[parse.starts[token] : parse.ends[token]]
        if tag in MARKS:
            counts[MARKS[tag]] += 1
        elif is_hashtag(word):
            counts["hashtag"] += 1
        elif is_handle(word):
            counts["reply" if token == 0 else "handle"] += 1
        elif word[0] in "!?":
            counts["exclamation" if word[0] == "!" else "question"] += 1
        else:
            counts[f"tag:{tag[:2]}" if word[0].isalnum() else "punctuation"] += 1
            counts["upper case"] += written[0].isupper()
        prior = lexicon.get(word, lexicon.get(parse.stems[token]))
        if prior is not None:
            side = "positive" if prior > 0 else "negative" if prior < 0 else "neutral"
            counts["strongly subjective" if abs(prior) >= STRONG else "weakly subjective"] += 1
            counts[f"{side} emoticon" if tag == EMOTICON else side] += 1
    return dict(+counts)
