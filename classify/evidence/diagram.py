"""Where to draw the dependency arcs that fired, above the words that they join."""

import unicodedata
from dataclasses import dataclass, field
from itertools import pairwise

from classify.jiang.evidence import Evidence
from classify.jiang.rules import RULES

# In pixels, for the monospace sizes in static/evidence.css.
LETTER, LABEL_LETTER, GAP, STOREY, WORD_HEIGHT = 8.5, 7.3, 18, 30, 30
MOST_ARCS, LONGEST_WORD, MOST_BETWEEN = 12, 24, 3


@dataclass
class Word:
    text: str
    kind: str
    left: int
    width: int

    @property
    def middle(self) -> int:
        return self.left + self.width // 2


@dataclass
class Arrow:
    """From the word that a feature is made of to what stands for the target. `top` is above the words, so negative."""

    feature: str
    rule: str
    start: int
    end: int
    top: int
    left: int
    right: int

    @property
    def middle(self) -> int:
        return (self.start + self.end) // 2


@dataclass
class Diagram:
    words: list[Word] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)
    left: int = 0
    top: int = 0
    width: int = 0
    height: int = 0


def draw(evidence: Evidence) -> Diagram | None:
    arcs = sorted(evidence.arcs[:MOST_ARCS], key=lambda arc: abs(arc.word - arc.target))
    if not arcs:
        return None
    diagram = Diagram()
    word_of = _place_words(diagram, evidence, sorted({node for arc in arcs for node in (arc.word, arc.target)}))
    for arc in arcs:
        start, end = word_of[arc.word].middle, word_of[arc.target].middle
        # Arcs that share a word leave it on the side that they are heading for.
        lean = 4 if start < end else -4
        reach = round(max(abs(end - start) - 8, _cells(arc.feature) * LABEL_LETTER + 8) / 2)
        left, right = (start + end) // 2 - reach, (start + end) // 2 + reach
        top = (
            min((other.top for other in diagram.arrows if other.left < right and left < other.right), default=8)
            - STOREY
        )
        diagram.arrows.append(Arrow(arc.feature, RULES[arc.rule], start + lean, end - lean, top, left, right))
    last = diagram.words[-1]
    diagram.left = min(0, *(arrow.left for arrow in diagram.arrows)) - 2
    diagram.width = max(last.left + last.width, *(arrow.right for arrow in diagram.arrows)) + 2 - diagram.left
    diagram.top = min(arrow.top for arrow in diagram.arrows) - 21
    diagram.height = WORD_HEIGHT - diagram.top
    return diagram


def _place_words(diagram: Diagram, evidence: Evidence, joined: list[int]) -> dict[int, Word]:
    """Lay out the joined words and those between them, leaving out long stretches."""

    def place(text: str, kind: str = "") -> Word:
        text = text if len(text) <= LONGEST_WORD else f"{text[: LONGEST_WORD - 1]}…"
        left = diagram.words[-1].left + diagram.words[-1].width + GAP // 3 if diagram.words else 0
        diagram.words.append(Word(text, kind, left, round(_cells(text) * LETTER) + GAP * 2 // 3))
        return diagram.words[-1]

    word_of = {}
    for node, following in pairwise([*joined, joined[-1] + 1]):
        near = following - node - 1 <= MOST_BETWEEN
        for shown in range(node, following if near else node + 1):
            start, end, kind = evidence.nodes[shown]
            word_of[shown] = place(evidence.text[start:end], kind)
        if not near:
            place("…")
    return word_of


def _cells(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in ("W", "F") else 1 for letter in text)
