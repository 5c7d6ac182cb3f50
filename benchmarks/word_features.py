"""Do predicted words help the `paper` model to tell subjective from neutral? By cross-validation of training files."""

from collections.abc import Iterator

import numpy as np

from annotate.labels import CODES, NEUTRAL
from benchmarks.measuring import Result, corpus
from classify.evaluation.comparison import compare
from classify.evaluation.folds import grouped_folds
from classify.jiang.corpus import NO_LABEL, read_corpus
from classify.jiang.estimator import PaperModel
from classify.jiang.examples import Example
from classify.jiang.feature_table import FeatureTable
from classify.jiang.features import features
from classify.jiang.svm import fit_step
from classify.linguistics.lexicons import default_lexicon
from classify.words.finder import Finder, Found

FILES = ("dong2014/train.raw", "election-train.csv", "newsmtsc-train.csv")
# In characters from the nearest mention of the target: about four words.
REACH = 25


def subjectivity_trial(finder: Finder) -> Iterator[Result]:
    """None of these files has marked words, so the word model comes from another corpus."""
    for name in FILES:
        read = read_corpus([corpus(name)])
        parses = {parse.text: parse for parse in read.parses.values()}
        found = dict(zip(parses, finder.find(list(parses.values())), strict=True))
        examples = [example for example, label in zip(read.examples, read.labels, strict=True) if label != NO_LABEL]
        yes = read.labels[read.labels != NO_LABEL] != CODES[NEUTRAL]
        groups = np.unique([example.parse.text for example in examples], return_inverse=True)[1]
        plain = [features(example, read.terms, default_lexicon()) for example in examples]
        richer = [row | word_features(each, found[each.parse.text]) for row, each in zip(plain, examples, strict=True)]
        before, after = (_out_of_fold(FeatureTable.of(rows), yes, groups) for rows in (plain, richer))
        gain = compare(yes, before, after, groups)["accuracy"]
        yield Result(f"Subjectivity step, {name}", (before == yes).mean(), "accuracy")
        interval = f"(95%: {gain['low']:+.4f} to {gain['high']:+.4f})"
        yield Result(f"Gain from predicted words, {name}", gain["value"] or 0, f"accuracy {interval}")


def word_features(example: Example, found: Found) -> dict[str, float]:
    """The words, how many there are, the surest, and how near they are to the target."""
    scores = [score for *_, score in found.words]
    near = [
        score * np.exp(-min(max(start - last, first - end, 0) for first, last in example.spans) / REACH)
        for start, end, score in found.words
        if example.spans
    ]
    return {f"subjective:{word}": 0.5 for word in found.keys} | {
        "subjective words": np.log1p(sum(scores)),
        "surest subjective word": max(scores, default=0),
        "subjective words near": np.log1p(sum(near)),
        "nearest subjective word": max(near, default=0),
    }


def _out_of_fold(table: FeatureTable, yes: np.ndarray, groups: np.ndarray) -> np.ndarray:
    folds, answers = grouped_folds(groups, yes), np.empty(len(yes), bool)
    matrix = table.matrix.astype(np.float64)
    for held_out in (folds == fold for fold in np.unique(folds)):
        weights, bias = fit_step(matrix[~held_out], yes[~held_out], groups[~held_out], PaperModel().cost, 0)
        answers[held_out] = matrix[held_out] @ weights + bias > 0
    return answers
