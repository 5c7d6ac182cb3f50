import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from classify.evaluation.folds import FOLDS, grouped_folds


@given(st.lists(st.tuples(st.integers(-(2**63), 2**63 - 1) | st.integers(0, 9), st.integers(0, 2))), st.integers(0, 9))
def test_a_group_stays_in_one_fold_and_folds_get_equally_many(rows, seed):
    groups, labels = np.array(rows, np.int64).reshape(-1, 2).T
    folds = grouped_folds(groups, labels, seed=seed)
    fold_of = dict(zip(groups, folds, strict=True))
    assert [fold_of[group] for group in groups] == list(folds)
    assert np.ptp(np.bincount(list(fold_of.values()), minlength=FOLDS)) <= 1 if rows else not len(folds)


def test_a_rare_label_reaches_every_fold_even_from_mixed_groups():
    groups = np.repeat(np.arange(100), 3)
    labels = np.zeros(300, int)
    labels[:15:3] = 2
    assert sorted(grouped_folds(groups, labels)[labels == 2]) == [0, 1, 2, 3, 4]


def test_the_seed_decides_and_the_order_of_items_does_not():
    authors = np.array([f"author {number % 40}" for number in range(200)])
    assert (grouped_folds(authors, seed=1) == grouped_folds(authors[::-1], seed=1)[::-1]).all()
    assert (grouped_folds(authors, seed=1) != grouped_folds(authors, seed=2)).any()
