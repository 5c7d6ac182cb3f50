"""Rank human labels by how strongly a model that never saw them doubts them."""

import numpy as np


def most_doubted_first(labels: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """The rows where the model prefers another label, least probable label first. A negative label is no label.

    If slips strike any label alike, the chance that a label is a slip falls as its probability rises.
    """
    rows = np.flatnonzero((labels >= 0) & (probabilities.argmax(axis=1) != labels))
    return rows[np.argsort(probabilities[rows, labels[rows]], kind="stable")]
