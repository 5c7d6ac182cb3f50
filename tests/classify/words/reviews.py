"""Invented reviews in which a noun, a verb and an adjective are each subjective or plain."""

import json
import random

from annotate.words import word_spans

# The default lexicon has few of the subjective ones, and it has the plain "number" and "shared".
SUBJECTIVE = ["slated", "panned", "loved"], ["shoddy", "sublime", "awful"], ["shambles", "fiasco", "marvel"]
PLAIN = ["opened", "moved", "shared"], ["wooden", "annual", "northern"], ["table", "number", "door"]
MARKED = {word for words in SUBJECTIVE for word in words}


def reviews(count, start=0, **fields):
    rows = []
    for number in range(start, start + count):
        chance = random.Random(number)
        verb, adjective, noun = (chance.choice(one + other) for one, other in zip(SUBJECTIVE, PLAIN, strict=True))
        text = f"Zorp {verb} the {adjective} {noun} in {1800 + number}"
        words = [span for span in word_spans(text) if text[slice(*span)] in MARKED]
        rows.append({"id": f"r{number}", "text": text, "words": words} | fields)
    return rows


def write(path, rows):
    path.write_text("\n".join(map(json.dumps, rows)))
    return path
