"""Which words drove any model's answer: ask again without each one, and see how far the answer moves."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np
from scipy.special import expit

from classify.jiang.evidence import Evidence, Node, Step
from classify.jiang.examples import Example
from classify.jiang.extended_targets import MENTION
from classify.linguistics.parses import Parse
from classify.networks.windows import window

# Each costs one more prediction.
TOKENS = 64


def by_removal(predict_proba: Callable[[list[Example]], np.ndarray], example: Example) -> Evidence:
    parse, (tokens, mentions) = example.parse, window(example, TOKENS)
    places = defaultdict(set)
    for token in tokens:
        if not any(token in mention for mention in mentions):
            places[parse.words[token]].add(token)
    shortened = [Example(_without(parse, gone), example.target, example.spans) for gone in places.values()]
    probabilities = predict_proba([example, *shortened])
    positive, neutral, negative = np.maximum(probabilities, 1e-9).T

    def step(log_odds: np.ndarray) -> Step:
        pushes = (log_odds[0] - log_odds[1:]).tolist()
        weights = sorted(zip((f"word:{word}" for word in places), pushes, strict=True), key=lambda pair: -abs(pair[1]))
        return Step(float(expit(log_odds[0])), float(log_odds[0] - sum(pushes)), [pair for pair in weights if pair[1]])

    nodes = [Node(parse.starts[mention[0]], parse.ends[mention[-1]], MENTION) for mention in mentions]
    steps = step(np.log((positive + negative) / neutral)), step(np.log(positive / negative))
    return Evidence(parse.text, nodes, [], *steps, probabilities[0].tolist(), is_by_removal=True)


def _without(parse: Parse, gone: set[int]) -> Parse:
    """The tokens become spaces, so every offset holds. What hung from one of them becomes a root."""
    text = list(parse.text)
    for token in gone:
        text[parse.starts[token] : parse.ends[token]] = " " * (parse.ends[token] - parse.starts[token])
    kept = [token for token in range(len(parse.words)) if token not in gone]
    now = {token: place for place, token in enumerate(kept)}
    starts, ends = ([values[token] for token in kept] for values in (parse.starts, parse.ends))
    words, stems, tags, deps = (
        [each[token] for token in kept] for each in (parse.words, parse.stems, parse.tags, parse.deps)
    )
    heads = [now.get(parse.heads[token], now[token]) for token in kept]
    firsts = sorted(set(np.searchsorted(kept, parse.sentence_starts).tolist()) - {len(kept)})
    return Parse("".join(text), starts, ends, words, stems, tags, heads, deps, firsts)
