"""What the network reads: the text around the target in word pieces, with each mention in brackets."""

import html
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from tokenizers import Tokenizer

from classify.jiang.examples import Example
from classify.linguistics.tokens import BRACKETS, URL
from classify.networks.windows import around, window
from classify.quick.reading import spelt

PIECES = 128


class Marked(NamedTuple):
    ids: list[int]
    marks: list[int]  # 1 for the pieces of a mention and its brackets, of which there is always one


class Marker:
    def __init__(self, vocabulary: str) -> None:
        """`vocabulary` is the content of a tokenizer.json."""
        self.vocabulary, self._tokenizer = vocabulary, Tokenizer.from_str(vocabulary)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # A tweet that says “[SEP]” only says so.
        self._tokenizer.encode_special_tokens = True
        framed = self._tokenizer.encode("a")
        inside = [place for place, sequence in enumerate(framed.sequence_ids) if sequence is not None]
        self._before, self._after = framed.ids[: inside[0]], framed.ids[inside[-1] + 1 :]

    def __call__(self, examples: Iterable[Example]) -> list[Marked]:
        return [self._marked(example) for example in examples]

    def _marked(self, example: Example) -> Marked:
        ids: list[int] = []
        marks, anchors = [], []
        texts, is_mentioned = stretches(example)
        for place, text in enumerate(texts):
            if is_mention := place % 2:
                anchors.append(len(ids))
                text = f" [ {text.strip()} ]"
            pieces = self._tokenizer.encode(text, add_special_tokens=False).ids
            ids += pieces
            marks += [is_mention] * len(pieces)
        room = PIECES - len(self._before) - len(self._after)
        kept = around(anchors if is_mentioned else [], len(ids), room)
        return Marked(
            [*self._before, *(ids[place] for place in kept), *self._after],
            [0] * len(self._before) + [marks[place] for place in kept] + [0] * len(self._after),
        )


def stretches(example: Example) -> tuple[list[str], bool]:
    """Other text and mentions in turn, and whether the target is mentioned. If not, it is named before the text."""
    parse, (tokens, mentions) = example.parse, window(example, PIECES)
    places = {token: place for place, token in enumerate(tokens)}

    def written(token: int) -> str:
        text = "http" if parse.tags[token] == URL else parse.text[parse.starts[token] : parse.ends[token]]
        gap = " " if token and (token - 1 not in places or parse.ends[token - 1] < parse.starts[token]) else ""
        return f" {name} " if (name := spelt(text)) != text else gap + html.unescape(BRACKETS.get(text, text))

    edges = [0, *(edge for mention in mentions for edge in (places[mention[0]], places[mention[-1]] + 1)), len(tokens)]
    texts = ["".join(map(written, tokens[start:stop])) for start, stop in pairwise(edges)]
    return (texts, True) if mentions else (["", example.target, f" : {texts[0]}"], False)
