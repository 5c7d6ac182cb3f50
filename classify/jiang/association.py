"""Jiang et al., section 4.1, methods 2 and 3: the nouns that a corpus ties to each target, by PMI."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from classify.jiang.examples import Example, Spans
from classify.jiang.extended_targets import (
    COREFERENCE,
    HEAD_NOUN,
    LONGEST_TERM,
    NOUN_PHRASE,
    PMI,
    Terms,
    extended_targets,
)
from classify.jiang.tree import NOUNS, Tree, token_ranges
from classify.linguistics.parses import Parse
from classify.linguistics.spelling import frequency

TOP_K = 20
HEAD_THRESHOLD = 1.0
# PMI is highest for a word seen once, so a term needs this many of the target's tweets, and this share of them.
FEWEST_TWEETS, SMALLEST_SHARE = 3, 0.005
# PMI cannot pass -log p(target). Above this share of the corpus, the corpus is no background for its own target.
QUERY_SHARE = 0.25
MOST_COUNTS = 400_000
IN_TWEET = (NOUN_PHRASE, COREFERENCE)


class Term(NamedTuple):
    text: str
    kind: str
    pmi: float | None
    tweets: int


def find_terms(tweets: Iterable[tuple[Parse, Mapping[str, Spans]]]) -> dict[str, list[Term]]:
    """Take each tweet's parse with the spans of each of its targets, in one pass."""
    counts = Counts()
    for parse, targets in tweets:
        counts.add(parse, targets)
    return {target: counts.terms(target) for target in counts.about}


def as_terms(found: Mapping[str, Iterable[Term]]) -> Terms:
    """What a model needs to be told. It finds noun phrases and co-references in each tweet by itself."""
    return {
        target: kept
        for target, terms in found.items()
        if (kept := {term.text: term.kind for term in terms if term.kind not in IN_TWEET})
    }


class Counts:
    """How many tweets hold each noun or phrase, overall and with each target."""

    def __init__(self) -> None:
        self.tweets = self.tokens = self.added = 0
        self.about: Counter[str] = Counter()
        self.overall: Counter[str] = Counter()
        self.together: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.in_tweet: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)

    def add(self, parse: Parse, targets: Mapping[str, Spans]) -> None:
        self.tweets += 1
        self.tokens += len(parse.words)
        self.overall.update(_nouns(parse, set()))
        # One target is never another's extended target: a tweet may well praise one and damn the other.
        named = {token for spans in targets.values() for tokens in token_ranges(parse, spans) for token in tokens}
        nouns = _nouns(parse, named)
        for target, spans in targets.items():
            self.about[target] += 1
            self.together[target].update(nouns)
            tree = Tree(Example(parse, target, spans))
            for stem, kind in {
                (tree.stems[node], kind) for node, kind in extended_targets(tree, target, {}, IN_TWEET).items()
            }:
                self.in_tweet[target, kind][stem] += 1
        self.added += len(nouns) * (1 + len(targets))
        if self.added > MOST_COUNTS:
            self._forget_singletons()

    def _forget_singletons(self) -> None:
        """Most nouns are seen once. Dropping them now and then keeps memory flat, at the cost of a count or two."""
        self.added = 0
        for counter in (self.overall, *self.together.values(), *self.in_tweet.values()):
            for term in [term for term, count in counter.items() if count == 1]:
                del counter[term]

    def pmi(self, term: str, target: str) -> float:
        given_target = self.together[target][term] / self.about[target]
        if self.about[target] <= QUERY_SHARE * self.tweets:
            return math.log(given_target * self.tweets / self.overall[term])
        # A phrase is taken to be as frequent as its rarest word, which can only understate its PMI.
        per_token = math.exp(min(map(frequency, term.split())))
        return math.log(given_target / (1 - (1 - per_token) ** (self.tokens / self.tweets)))

    def terms(self, target: str) -> list[Term]:
        """The top nouns and phrases by PMI, the head nouns, and the commonest of what was found tweet by tweet."""
        together, own_name = self.together[target], set(target.lower().split())
        enough = max(FEWEST_TWEETS, SMALLEST_SHARE * self.about[target])
        pmi = {
            text: self.pmi(text, target)
            for text, count in together.items()
            if count >= enough and not own_name.issuperset(text.split())
        }
        ranked = sorted((text for text in pmi if pmi[text] > 0), key=lambda text: (-pmi[text], -together[text], text))
        found = {text: Term(text, PMI, pmi[text], together[text]) for text in ranked[:TOP_K]}
        heads = {text.split()[-1] for text in found}.union(*(self.in_tweet[target, kind] for kind in IN_TWEET))
        for text in ranked:
            if text in heads and pmi[text] > HEAD_THRESHOLD:
                found.setdefault(text, Term(text, HEAD_NOUN, pmi[text], together[text]))
        for kind in IN_TWEET:
            for text, count in sorted(self.in_tweet[target, kind].items(), key=lambda pair: (-pair[1], pair[0]))[
                :TOP_K
            ]:
                if count > 1:
                    found.setdefault(text, Term(text, kind, None, count))
        return list(found.values())


def _nouns(parse: Parse, named: set[int]) -> set[str]:
    """Every noun, and every run of nouns that modify the next: "battery", "life" and "battery life"."""
    found = set()
    run: list[str] = []
    for token, stem in enumerate(parse.stems):
        if parse.tags[token] not in NOUNS or token in named or len(stem) < 3 or not stem[0].isalpha():
            run = []
            continue
        found.add(stem)
        run.append(stem)
        if parse.deps[token] != "compound":
            found.update(" ".join(run[-length:]) for length in range(2, min(len(run), LONGEST_TERM) + 1))
            run = []
    return found
