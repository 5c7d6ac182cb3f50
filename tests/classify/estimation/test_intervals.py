import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from classify.estimation.intervals import Interval, difference, wilson, with_unsampled


@given(st.integers(1, 500).flatmap(lambda labels: st.tuples(st.integers(0, labels), st.just(labels))))
def test_wilson_equals_scipy(counts):
    hits, labels = counts
    expected = binomtest(hits, labels).proportion_ci(method="wilson")
    assert wilson(hits / labels, 1 / labels)[1:] == pytest.approx(tuple(expected), abs=1e-12)


def test_a_difference_equals_newcombes_worked_example():
    gap = difference(wilson(56 / 70, 1 / 70), wilson(48 / 80, 1 / 80))
    assert gap == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)


def test_unsampled_items_may_have_any_share():
    assert with_unsampled(Interval(0.5, 0.4, 0.6), 0.1, 0.2) == pytest.approx((0.47, 0.36, 0.64))
