"""A parse as one target sees it: each of its mentions is merged into a single noun."""

from bisect import bisect_left, bisect_right

from classify.jiang.examples import Example, Spans
from classify.linguistics.parses import Parse

TARGET = "<target>"
NOUNS = frozenset({"NN", "NNS", "NNP", "NNPS"})
ADJECTIVES = frozenset({"JJ", "JJR", "JJS"})
VERBS = frozenset({"VB", "VBD", "VBG", "VBN", "VBP", "VBZ"})
ADVERBS = frozenset({"RB", "RBR", "RBS"})


class Tree:
    """Nodes are indexes into the lists, as tokens are in a `Parse`."""

    def __init__(self, example: Example) -> None:
        parse, self.mentions = _merge(example.parse, token_ranges(example.parse, example.spans))
        self.text, self.starts, self.ends, self.words, self.stems, self.tags, self.heads, self.deps, firsts = parse
        self.sentence_starts = firsts
        self.children: list[list[int]] = [[] for _ in self.words]
        for node, head in enumerate(self.heads):
            if head != node:
                self.children[head].append(node)

    def dependents(self, node: int, *deps: str) -> list[int]:
        return [child for child in self.children[node] if self.deps[child] in deps]

    def conjuncts(self, node: int) -> list[int]:
        """The node and those joined after it by "and", "or" or "but"."""
        found = [node]
        for conjunct in found:
            found += self.dependents(conjunct, "conj")
        return found

    def first_conjunct(self, node: int) -> int:
        """The node that carries the grammatical role of a whole list."""
        while self.deps[node] == "conj" and self.heads[node] != node:
            node = self.heads[node]
        return node

    def sentence(self, node: int) -> int:
        return bisect_right(self.sentence_starts, node) - 1


def token_ranges(parse: Parse, spans: Spans) -> list[range]:
    """The tokens that each span touches, in order. Spans that share a token become one range."""
    ranges: list[range] = []
    for start, end in sorted(map(tuple, spans)):
        first, stop = bisect_right(parse.ends, start), bisect_left(parse.starts, end)
        if ranges and first < ranges[-1].stop:
            ranges[-1] = range(ranges[-1].start, max(stop, ranges[-1].stop))
        elif first < stop:
            ranges.append(range(first, stop))
    return ranges


def _merge(parse: Parse, mentions: list[range]) -> tuple[Parse, list[int]]:
    if any(len(mention) > 1 for mention in mentions):
        parse, nodes = _contract(parse, mentions)
    else:
        nodes = [mention.start for mention in mentions]
    words, stems, tags = parse.words.copy(), parse.stems.copy(), parse.tags.copy()
    for node in nodes:
        words[node] = stems[node] = TARGET
        tags[node] = "NNP"
    return Parse(parse.text, parse.starts, parse.ends, words, stems, tags, *parse[6:]), nodes


def _contract(parse: Parse, mentions: list[range]) -> tuple[Parse, list[int]]:
    """Keep each mention's highest token, which cannot make a cycle, and give it the dependents of the others."""
    keeper = list(range(len(parse.words)))
    starts, ends = parse.starts.copy(), parse.ends.copy()
    for mention in mentions:
        top = min(mention, key=lambda token: (not parse.deps[token], _depth(parse.heads, token), -token))
        starts[top], ends[top] = parse.starts[mention.start], parse.ends[mention[-1]]
        keeper[mention.start : mention.stop] = [top] * len(mention)
    kept = [token for token, top in enumerate(keeper) if token == top]
    position = {token: node for node, token in enumerate(kept)}
    node_of = [position[top] for top in keeper]
    contracted = Parse(
        parse.text,
        [starts[token] for token in kept],
        [ends[token] for token in kept],
        [parse.words[token] for token in kept],
        [parse.stems[token] for token in kept],
        [parse.tags[token] for token in kept],
        [node_of[parse.heads[token]] for token in kept],
        [parse.deps[token] for token in kept],
        sorted({node_of[token] for token in parse.sentence_starts}),
    )
    return contracted, [node_of[mention.start] for mention in mentions]


def _depth(heads: list[int], token: int) -> int:
    depth = 0
    while heads[token] != token:
        token, depth = heads[token], depth + 1
    return depth
