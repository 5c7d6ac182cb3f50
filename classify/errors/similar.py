"""The training items that read most like a tweet."""

from functools import lru_cache
from typing import Any

import numpy as np

from annotate.corpus.search import search_words
from classify.models import HeldOut, Model

SHOWN = 4


def similar_training_items(held_out: HeldOut) -> list[HeldOut]:
    """Only those that the estimator which answered for this item learned from."""
    model = held_out.model
    keys, folds, vectoriser, vectors = _index(model, model.created_at)
    if vectoriser is None:
        return []
    likeness = (vectors @ vectoriser.transform([held_out.item.tweet.text]).T).toarray().ravel()
    likeness[folds == held_out.fold] = 0
    best = [int(keys[row]) for row in np.argsort(-likeness, kind="stable")[:SHOWN] if likeness[row] > 0]
    found = model.held_out.select_related("item__tweet", "item__target").in_bulk(best)
    return [found[key] for key in best if key in found]


@lru_cache(maxsize=2)
def _index(model: Model, created_at: object) -> tuple[np.ndarray, np.ndarray, Any, Any]:
    from sklearn.feature_extraction.text import TfidfVectorizer

    rows = list(model.held_out.trained_on().values_list("pk", "fold", "item__tweet__text"))
    keys, folds = np.array([row[:2] for row in rows], np.int64).reshape(-1, 2).T
    if not any(search_words(text) for *_, text in rows):
        return keys, folds, None, None
    vectoriser = TfidfVectorizer(analyzer=search_words, sublinear_tf=True, dtype=np.float32)
    return keys, folds, vectoriser, vectoriser.fit_transform(text for *_, text in rows)
