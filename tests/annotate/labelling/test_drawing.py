from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotate.labelling.drawing import allocate, distinct, draw


@given(st.lists(st.integers(1, 50), min_size=1, max_size=8), st.integers(0, 300), st.booleans())
def test_allocation_spends_the_total_within_each_stratum_s_size(sizes, extra, in_proportion):
    counts = allocate(sizes, len(sizes) + extra, in_proportion=in_proportion)
    assert sum(counts) == min(len(sizes) + extra, sum(sizes))
    assert all(1 <= count <= size for count, size in zip(counts, sizes, strict=True))


def test_strata_get_equal_numbers_or_numbers_in_proportion():
    assert allocate([900, 5, 95], 105, in_proportion=False) == [50, 5, 50]
    assert allocate([8000, 2000], 100, in_proportion=True) == pytest.approx([80, 20], abs=1)


def test_the_copy_of_lowest_rank_stands_for_all():
    candidates = distinct([(1, 7, 1, 1, 0), (2, 7, 1, 0, 0), (3, 7, 1, 0, 0), (4, 7, 2, 1, 0), (5, -7, 1, 0, 0)])
    assert dict(candidates[["item", "copies"]].tolist()) == {2: 3, 4: 1, 5: 1}


def test_every_item_has_the_same_chance_however_many_targets_its_tweet_has():
    groups = [0, 0, 0, 0, 1, 1, 2, 3]
    candidates = distinct((item, group, item, 0, 0) for item, group in enumerate(groups))
    drawn = Counter(item for seed in range(2000) for item in draw(candidates, {0: 2}, seed)["item"].tolist())
    assert [drawn[item] / 2000 for item in range(8)] == pytest.approx([0.25] * 8, abs=0.035)


def test_the_order_of_labelling_favours_no_stratum():
    candidates = distinct((item, item, 0, 0, item < 10) for item in range(1000))
    firsts = [draw(candidates, {0: 5, 1: 5}, seed)["stratum"][0] for seed in range(300)]
    assert sum(firsts) == pytest.approx(150, abs=30)
