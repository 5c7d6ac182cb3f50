"""Precision, recall and F over words, with intervals that resample groups of tweets."""

from typing import Any

import numpy as np

from classify.evaluation.scores import ResampledMatrices, Statistic, f1, precision, recall
from classify.kernels.candidates import PARTS

ALL, OTHER = "all", "other"
KINDS = {**{part: f"{part.capitalize()}s" for part in PARTS}, OTHER: "Other words"}


def score_words(truth: np.ndarray, found: np.ndarray, parts: np.ndarray, groups: np.ndarray) -> dict[str, Any]:
    """For all words, and for each of KINDS that occurs."""
    chosen = {ALL: np.ones(len(parts), bool), **{part: parts == part for part in PARTS}, OTHER: parts == ""}
    return {kind: _scores(truth[rows], found[rows], groups[rows]) for kind, rows in chosen.items() if rows.any()}


def _scores(truth: np.ndarray, found: np.ndarray, groups: np.ndarray) -> dict[str, Any]:
    resampled = ResampledMatrices(truth, [found], groups, None)

    def of_subjective(statistic: Statistic) -> object:
        return resampled.estimate(lambda matrix: statistic(matrix)[..., 1])

    counts = {"words": np.ones(len(truth), bool), "marked": truth, "missed": truth & ~found, "extra": found & ~truth}
    estimates = {statistic.__name__: of_subjective(statistic) for statistic in (precision, recall, f1)}
    return estimates | {name: int(rows.sum()) for name, rows in counts.items()}


def by_kind(scores: dict[str, Any]) -> list[tuple[str, str, dict[str, Any]]]:
    """Each kind with its title and scores, in an order that PostgreSQL's JSON does not keep."""
    return [(kind, title, scores[kind]) for kind, title in KINDS.items() if kind in scores]


def word_f1(truth: np.ndarray, found: np.ndarray) -> float:
    return float(2 * (truth & found).sum() / max(truth.sum() + found.sum(), 1))
