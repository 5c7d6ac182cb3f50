"""What the `paper` model sees of one example: the paper's features, and others that helped under cross-validation."""

from bisect import bisect
from itertools import pairwise

from classify.jiang.content import Features, content_features, valences
from classify.jiang.examples import Example
from classify.jiang.extended_targets import COREFERENCE, MENTION, NOUN_PHRASE, Terms, extended_targets
from classify.jiang.rules import NEGATIONS, Arc, arcs, rule_features
from classify.jiang.tree import Tree
from classify.linguistics.lexicons import Lexicon
from classify.linguistics.spelling import hashtag_words
from classify.linguistics.tokens import is_hashtag

# The larger a family's value, the less the SVM holds its weights back.
WORD, PAIR, TAG, ROLE, MANNER, NAME_PART, NAME = 0.7, 0.7, 0.5, 0.6, 0.7, 2.0, 1.0
WINDOW = [0.75**distance for distance in range(8)]
# "Not great" is less negative than "great" is positive.
NEGATED = -0.5
DENIALS = NEGATIONS | {"nothing", "nobody", "without"}
NEGATION_REACH = 3
HOW_OFTEN = ("never", "once", "twice", "often")
SIGILS = {"@": "handle", "#": "hashtag"}
QUARTERS = ("first", "second", "third", "last")
DIRECT = (MENTION, COREFERENCE, NOUN_PHRASE)


def features(example: Example, terms: Terms, lexicon: Lexicon) -> Features:
    tree = Tree(example)
    targets = extended_targets(tree, example.target, terms.get(example.target, {}))
    fired = arcs(tree, targets)
    anchors = tree.mentions or [node for node, kind in targets.items() if kind == COREFERENCE]
    priors = valences(tree.words, tree.stems, lexicon)

    found = content_features(tree.stems, WORD)
    found |= rule_features(tree, fired)
    found |= {f"pair:{first} {second}": PAIR for first, second in pairwise(tree.stems)}
    found |= {f"tag:{tag}": TAG for tag in tree.tags}
    found |= {f"role:{kind} {tree.deps[node]}": ROLE for node, kind in targets.items() if kind in DIRECT}
    found |= {f"name:{part}": NAME_PART for part in example.target.lower().split()}
    found[f"target:{example.target.lower()}"] = NAME
    _add_mentions(found, tree)
    _add_windows(found, tree.stems, anchors)
    _add_polarity(found, tree.words, priors, anchors)
    _add_rule_polarity(found, fired, priors)
    if "#" in tree.text:
        _add_hashtags(found, tree.words, lexicon)
    return found


def _add_mentions(found: Features, tree: Tree) -> None:
    found[f"mentions:{HOW_OFTEN[min(len(tree.mentions), 3)]}"] = MANNER
    for node in tree.mentions:
        initial = tree.text[tree.starts[node]]
        found[f"written:{SIGILS.get(initial) or ('capitalised' if initial.isupper() else 'lower case')}"] = MANNER
        found[f"place:{QUARTERS[4 * node // len(tree.words)]} quarter"] = MANNER


def _add_windows(found: Features, stems: list[str], anchors: list[int]) -> None:
    """The words on each side of the target, fading with distance. The nearest occurrence is written last."""
    for distance in range(len(WINDOW), 0, -1):
        for anchor in anchors:
            if anchor >= distance:
                found[f"before:{stems[anchor - distance]}"] = WINDOW[distance - 1]
            if anchor + distance < len(stems):
                found[f"after:{stems[anchor + distance]}"] = WINDOW[distance - 1]


def _add_polarity(found: Features, words: list[str], priors: dict[int, float], anchors: list[int]) -> None:
    """The lexicon's words, turned by negation: their sum, the strongest, and the strongest near the target."""
    for node, prior in priors.items():
        side, strength = _side(prior, _follows_denial(words, node))
        found[f"sum:{side}"] = found.get(f"sum:{side}", 0) + strength / 2
        _keep_larger(found, f"strongest:{side}", strength)
        if anchors:
            at = bisect(anchors, node)
            _, offset = min((abs(node - anchor), node - anchor) for anchor in anchors[max(at - 1, 0) : at + 1])
            _keep_larger(found, f"near:{side}", strength * 0.8 ** (abs(offset) - 1))
            _keep_larger(
                found, f"{'follows' if offset > 0 else 'precedes'}:{side}", strength * 0.6 ** (abs(offset) - 1)
            )


def _follows_denial(words: list[str], node: int) -> bool:
    for word in reversed(words[max(node - NEGATION_REACH, 0) : node]):
        if word in DENIALS:
            return True
        if word == "but" or not word[0].isalnum():
            break
    return False


def _add_rule_polarity(found: Features, fired: list[Arc], priors: dict[int, float]) -> None:
    """Lets "Zorp is dreadful" count against Zorp although no training tweet said "dreadful"."""
    for arc in fired:
        if arc.word in priors:
            side, strength = _side(priors[arc.word], arc.negated)
            _keep_larger(found, f"linked:{side}", 1.5 * strength)
            _keep_larger(found, f"linked:{side} (rule {arc.rule})", 1.5 * strength)


def _add_hashtags(found: Features, words: list[str], lexicon: Lexicon) -> None:
    for hashtag in filter(is_hashtag, words):
        for word in hashtag_words(hashtag):
            found[f"hashtag:{word}"] = WORD
            if prior := lexicon.get(word):
                side, strength = _side(prior, False)
                _keep_larger(found, f"tagged:{side}", WORD * strength)


def _side(prior: float, negated: bool) -> tuple[str, float]:
    valence = prior * NEGATED if negated else prior
    return "positive" if valence > 0 else "negative", abs(valence) / 2


def _keep_larger(found: Features, name: str, value: float) -> None:
    if value > found.get(name, 0):
        found[name] = value
