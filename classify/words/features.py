"""The words of some texts, as annotators can mark them, and what a model knows about each."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from annotate.words import word_spans
from classify.encoder import Encoder
from classify.jiang.feature_table import FeatureTable
from classify.kernels.candidates import part_of_speech
from classify.kernels.sentences import prior_valences
from classify.linguistics.lexicons import Lexicon
from classify.linguistics.parses import Parse
from classify.linguistics.spelling import frequency, hashtag_words
from classify.linguistics.tokens import RETWEET, URL, is_handle, is_hashtag
from classify.linguistics.word_tables import clusters

NEARBY = 4
CHILD_WEIGHT, NEARBY_WEIGHT = 0.7, 0.4


class Words:
    """One row for each word, text after text. Links and handles carry no opinion, and are left out."""

    def __init__(self, parses: Sequence[Parse], lexicon: Lexicon) -> None:
        self._parses = parses
        self._valences = [prior_valences(parse, lexicon) for parse in parses]
        rows = [(text, *word) for text, parse in enumerate(parses) for word in _words(parse)]
        self.texts, self.tokens, self.starts, self.ends = np.array(rows, np.int64).reshape(-1, 4).T
        self.bounds = np.searchsorted(self.texts, np.arange(len(parses) + 1))
        self.parts = np.array([part_of_speech(parses[text], token) for text, token, *_ in rows], str)
        self.in_lexicon = np.array([self._valences[text][token] is not None for text, token, *_ in rows], bool)

    def __len__(self) -> int:
        return len(self.texts)

    def rows_of(self, text: int) -> slice:
        return slice(self.bounds[text], self.bounds[text + 1])

    @cached_property
    def named(self) -> FeatureTable:
        return FeatureTable.of(
            row
            for text, parse in enumerate(self._parses)
            for row in _features(parse, self._valences[text], self.tokens[self.rows_of(text)].tolist())
        )

    def vectors(self, encoder: Encoder, texts: range) -> np.ndarray:
        """For the words of these texts. The encoder reads punctuation too, and a hashtag as the words in it."""
        read = [[_readable(word) for word in self._parses[text].words] for text in texts]
        rows = slice(self.bounds[texts.start], self.bounds[texts.stop])
        firsts = np.cumsum([0, *map(len, read)])
        return encoder.word_vectors(read)[firsts[self.texts[rows] - texts.start] + self.tokens[rows]]


def _words(parse: Parse) -> Iterator[tuple[int, int, int]]:
    """Each word's first token, start and end."""
    for start, end in word_spans(parse.text):
        token = bisect_right(parse.ends, start)
        if token == len(parse.ends) or parse.starts[token] >= end:
            continue
        is_entity = parse.text[parse.starts[token]] == "&"  # The letters of "&amp;".
        if not (parse.tags[token] in (URL, RETWEET) or is_handle(parse.words[token]) or is_entity):
            yield token, start, end


def _readable(word: str) -> str:
    if is_hashtag(word):
        return " ".join(hashtag_words(word))
    return "link" if word == "<url>" else "someone" if is_handle(word) else word


def _features(parse: Parse, valences: list[float | None], tokens: list[int]) -> Iterator[dict[str, float]]:
    words, stems, tags, deps = ["", *parse.words, ""], parse.stems, ["", *parse.tags, ""], parse.deps
    priors = ["" if valence is None else str(round(valence)) for valence in valences]
    quotes = np.cumsum([word == '"' for word in parse.words]).tolist()
    nearby = [
        {f"near {stem}": NEARBY_WEIGHT, f"near-prior {prior}": NEARBY_WEIGHT}
        for stem, prior in zip(stems, priors, strict=True)
    ]
    of_children: list[dict[str, float]] = [{} for _ in stems]
    for child, head in enumerate(parse.heads):
        if child != head:
            facts = f"child {stems[child]}", f"child-role {deps[child]}", f"child-prior {priors[child]}"
            of_children[head] |= dict.fromkeys(facts, CHILD_WEIGHT)
    for token in tokens:
        (before, word, after), (tag_before, tag, tag_after) = words[token : token + 3], tags[token : token + 3]
        head, dep, cluster = parse.heads[token], deps[token], clusters().get(word, 0)
        names = (
            f"word {word}", f"stem {stems[token]}", f"opening {word[:5]}", f"ending {word[-3:]}",
            f"cluster {cluster}", f"wide-cluster {cluster & 63}", f"prior {priors[token]}",
            f"frequency {int(frequency(word))}", f"quoted {quotes[token] % 2}",
            f"tag {tag}", f"role {dep}", f"tag-role {tag} {dep}", f"stem-role {stems[token]} {dep}",
            f"head {stems[head]}", f"head-prior {priors[head]}", f"roles {deps[head]} {dep}",
            f"before {before}", f"after {after}", f"pair-before {before} {word}", f"pair-after {word} {after}",
            f"tag-before {tag_before} {tag}", f"tag-after {tag} {tag_after}",
        )  # fmt: skip
        row = dict.fromkeys(names, 1.0) | of_children[token]
        for other in (*nearby[max(0, token - NEARBY) : token], *nearby[token + 1 : token + NEARBY + 1]):
            row |= other
        yield row
