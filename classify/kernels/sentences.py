"""Sections 4.3.4 and 4.4: how a sentence's words appear in trees, under each setting and with augmentation."""

from dataclasses import dataclass

from classify.kernels.forest import Tree
from classify.linguistics.lexicons import STRONG, Lexicon
from classify.linguistics.parses import Parse
from classify.linguistics.word_tables import clusters

NO_TW, TW, TW_OP = SETTINGS = ("NoTW", "TW", "TW+OP")
TARGET = "TARGET"


class Sentence:
    def __init__(self, parse: Parse, entities: list[str], lexicon: Lexicon) -> None:
        self.parse = parse
        self.clues = [_clue(valence) for valence in prior_valences(parse, lexicon)]
        self.classes = [entity or _cluster(word) for word, entity in zip(parse.words, entities, strict=True)]
        self.children: list[list[int]] = [[] for _ in parse.words]
        for index, head in enumerate(parse.heads):
            if head != index:
                self.children[head].append(index)

    def ancestors(self, index: int) -> list[int]:
        """From the word itself up to its root."""
        path = [index]
        while (head := self.parse.heads[path[-1]]) != path[-1]:
            path.append(head)
        return path


@dataclass(slots=True)
class Instance:
    """One word to classify, which the paper calls the target word."""

    sentence: Sentence
    index: int
    setting: str = TW
    augmented: bool = False

    def word(self, index: int) -> Tree:
        """A lemma under its coarse tag. Between them come its strength in the lexicon and its cluster or entity."""
        sentence, is_target = self.sentence, index == self.index
        if is_target and self.setting == NO_TW:
            tree: Tree = ("TW",)
        else:
            tree = (sentence.parse.stems[index],)
            if self.augmented and sentence.classes[index]:
                tree = (sentence.classes[index], tree)
            if self.setting == TW_OP and sentence.clues[index]:
                tree = (sentence.clues[index], tree)
        tree = (sentence.parse.tags[index][:2], tree)
        return (TARGET, tree) if is_target else tree


def prior_valences(parse: Parse, lexicon: Lexicon) -> list[float | None]:
    return [lexicon.get(word, lexicon.get(stem)) for word, stem in zip(parse.words, parse.stems, strict=True)]


def _clue(valence: float | None) -> str:
    if valence is None:
        return ""
    return "STRONG" if abs(valence) >= STRONG else "WEAK"


def _cluster(word: str) -> str:
    return f"C{clusters()[word]}" if word in clusters() else ""
