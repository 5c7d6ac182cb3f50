"""Three simulated annotators. Each answer is a post's model-made label, or a seeded departure from it."""

import random
from typing import Any, NamedTuple

from annotate.labels import NEUTRAL, SENTIMENTS
from annotate.words import Span, word_spans


class Simulated(NamedTuple):
    name: str
    takes_second_reading: float  # Where a post has one.
    retreats_to_neutral: float
    slips: float
    misses_word: float
    seconds: float

    def answer(self, post: dict[str, Any], target: str, chance: random.Random) -> str:
        second_reading = post.get("doubt", {}).get(target)
        if second_reading and chance.random() < self.takes_second_reading:
            return str(second_reading)
        if chance.random() < self.retreats_to_neutral:
            return NEUTRAL
        return chance.choice(SENTIMENTS) if chance.random() < self.slips else str(post["labels"][target])

    def marks(self, post: dict[str, Any], chance: random.Random) -> list[Span]:
        subjective = [span for span in word_spans(post["text"]) if post["text"][slice(*span)] in post["subjective"]]
        return [span for span in subjective if chance.random() >= self.misses_word]


TEAM = (
    Simulated("careful-simulated", 0.1, 0.0, 0.01, 0.05, seconds=9),
    Simulated("shy-simulated", 0.45, 0.09, 0.01, 0.2, seconds=7),
    Simulated("hasty-simulated", 0.25, 0.01, 0.1, 0.25, seconds=4),
)
