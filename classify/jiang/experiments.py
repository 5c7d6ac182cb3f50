"""Jiang et al., sections 6.2 and 6.3: Tables 1 to 3, with the paper's features alone."""

from collections.abc import Collection, Iterable

import numpy as np
from sklearn.svm import LinearSVC

from annotate.labels import CODES, NEUTRAL, POSITIVE, SENTIMENTS
from classify.evaluation.folds import grouped_folds
from classify.evaluation.paired import paired_t_test
from classify.jiang.barbosa_feng import abstract_features
from classify.jiang.content import Features, content_features, lexicon_features, valences
from classify.jiang.corpus import NO_LABEL, Corpus
from classify.jiang.examples import Example
from classify.jiang.extended_targets import COREFERENCE, HEAD_NOUN, KINDS, PMI, Terms, extended_targets
from classify.jiang.feature_table import FeatureTable
from classify.jiang.rules import arcs, rule_features
from classify.jiang.tables import Cell, Table
from classify.jiang.tree import Tree
from classify.linguistics.lexicons import Lexicon
from classify.linguistics.tokens import RETWEET
from jobs.errors import UserError

FOLDS = 10
CONTENT, LEXICON, DEPENDENT = "Content features", "+ Sentiment lexicon features", "+ Target-dependent features"
BASELINE = "Barbosa and Feng (2010)"
# Each row of Table 2: the kinds of extended target that it uses, and the paper's accuracy.
EXACT, EXTENDED = "Exact target", "+ all extended targets"
EXTENSIONS = {
    EXACT: (set(), 0.656),
    EXTENDED: (set(KINDS), 0.682),
    "- co-references": (KINDS.keys() - {COREFERENCE}, 0.680),
    "- targets found by PMI": (KINDS.keys() - {PMI}, 0.678),
    "- head nouns": (KINDS.keys() - {HEAD_NOUN}, 0.673),
}
PAPER_SUBJECTIVITY = {CONTENT: 0.611, LEXICON: 0.638, DEPENDENT: 0.682, BASELINE: 0.603}
PAPER_POLARITY = {CONTENT: 0.788, LEXICON: 0.842, DEPENDENT: 0.856, BASELINE: 0.839}


class Experiment:
    """One binary task on a balanced sample. `accuracies` has each feature set's accuracy in each fold."""

    def __init__(self, examples: list[Example], yes: np.ndarray, terms: Terms, lexicon: Lexicon, seed: int) -> None:
        random, self.size = np.random.default_rng(seed), min(yes.sum(), (~yes).sum())
        sample = np.concatenate([random.choice(np.flatnonzero(side), self.size, replace=False) for side in (yes, ~yes)])
        examples, self.yes, self.seed = [examples[index] for index in sample], yes[sample], seed
        self.folds = grouped_folds([_wording(example) for example in examples], self.yes.astype(int), FOLDS, seed)
        parses = [example.parse for example in examples]
        content = [content_features(parse.stems) for parse in parses]
        blind = [
            words | lexicon_features(valences(parse.words, parse.stems, lexicon).values())
            for words, parse in zip(content, parses, strict=True)
        ]
        self.accuracies = {
            CONTENT: self._cross_validate(content),
            LEXICON: self._cross_validate(blind),
            BASELINE: self._cross_validate(abstract_features(parse, lexicon) for parse in parses),
        }
        for name, (kinds, _) in EXTENSIONS.items():
            self.accuracies[name] = self._cross_validate(
                row | _dependent(example, terms, kinds) for row, example in zip(blind, examples, strict=True)
            )
        self.accuracies[DEPENDENT] = self.accuracies[EXTENDED]

    def _cross_validate(self, rows: Iterable[Features]) -> np.ndarray:
        matrix, accuracies = FeatureTable.of(rows).matrix.astype(np.float64), []
        for fold in np.unique(self.folds):
            test = self.folds == fold
            # SVM-light's defaults: the hinge loss, and a cost of one over the squared mean length of the vectors.
            cost = np.sqrt(matrix[~test].power(2).sum(axis=1)).mean() ** -2
            svm = LinearSVC(C=cost, loss="hinge", tol=0.01, max_iter=100_000, random_state=self.seed)
            accuracies.append(svm.fit(matrix[~test], self.yes[~test]).score(matrix[test], self.yes[test]))
        return np.array(accuracies)

    def accuracy(self, name: str) -> float:
        return float(self.accuracies[name].mean())

    def p(self, name: str, other: str) -> float | None:
        return paired_t_test(self.accuracies[name], self.accuracies[other])


def text_tables(corpus: Corpus, lexicon: Lexicon, seed: int = 0) -> list[Table]:
    labelled = np.flatnonzero(corpus.labels != NO_LABEL)
    # The paper removed duplicate tweets.
    kept = list({(_wording(corpus.examples[at]), corpus.examples[at].target): at for at in labelled}.values())
    examples, labels = [corpus.examples[at] for at in kept], corpus.labels[kept]
    _check_size(examples, labels)
    opinion = labels != CODES[NEUTRAL]
    subjectivity = Experiment(examples, opinion, corpus.terms, lexicon, seed)
    opinions = [example for example, has_one in zip(examples, opinion, strict=True) if has_one]
    polarity = Experiment(opinions, labels[opinion] == CODES[POSITIVE], corpus.terms, lexicon, seed)
    return [
        _features_table("Table 1. Subjectivity", subjectivity, PAPER_SUBJECTIVITY, "subjective", "neutral"),
        _extensions_table(subjectivity, polarity),
        _features_table("Table 3. Polarity", polarity, PAPER_POLARITY, "positive", "negative"),
    ]


def _check_size(examples: list[Example], labels: np.ndarray) -> None:
    for sentiment in SENTIMENTS:
        tweets = len({_wording(examples[at]) for at in np.flatnonzero(labels == CODES[sentiment])})
        if tweets < FOLDS:
            raise UserError(
                f"Cross-validation needs {FOLDS} different tweets of each sentiment; {sentiment} has {tweets}."
            )


def _wording(example: Example) -> str:
    """The same for a tweet, its copies and its retweets."""
    return " ".join(word for word, tag in zip(example.parse.words, example.parse.tags, strict=True) if tag != RETWEET)


def _dependent(example: Example, terms: Terms, kinds: Collection[str]) -> Features:
    tree = Tree(example)
    return rule_features(tree, arcs(tree, extended_targets(tree, example.target, terms.get(example.target, {}), kinds)))


def _features_table(title: str, experiment: Experiment, paper: dict[str, float], yes: str, no: str) -> Table:
    against = {CONTENT: CONTENT, LEXICON: CONTENT, DEPENDENT: LEXICON, BASELINE: DEPENDENT}
    return Table(
        title,
        ["Features", "Accuracy", "Paper", "p against the row above"],
        [[name, experiment.accuracy(name), paper[name], experiment.p(name, against[name])] for name in paper],
        f"{experiment.size:,} {yes} and as many {no} items, {FOLDS} folds, paired t-tests.",
    )


def _extensions_table(subjectivity: Experiment, polarity: Experiment) -> Table:
    rows: list[list[Cell]] = [
        [
            name,
            subjectivity.accuracy(name),
            paper,
            subjectivity.p(name, EXTENDED),
            polarity.accuracy(name),
            polarity.p(name, EXTENDED),
        ]
        for name, (_, paper) in EXTENSIONS.items()
    ]
    return Table(
        "Table 2. Extended targets",
        ["Target", "Subjectivity", "Paper", "p (subjectivity)", "Polarity", "p (polarity)"],
        rows,
        "Each row is tested against all extended targets. For polarity the paper gives only their gain: about 1 point.",
    )
