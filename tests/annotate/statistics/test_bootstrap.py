import numpy as np
import pytest
import scipy.stats

from annotate.statistics.bootstrap import Bootstrap
from tests.annotate.statistics.tables import alpha, answers, random_table


def width(figure):
    return figure.high - figure.low


@pytest.mark.parametrize("distinct", [4, 40, 4000], ids=["common kinds", "both", "rare kinds"])
def test_the_interval_is_scipys_within_the_noise_of_drawing(distinct):
    values = np.random.default_rng(1).geometric(3 / distinct, 300) ** 2
    bootstrap = Bootstrap(values[:, None], np.arange(300), lambda rows: rows / 300)
    found = bootstrap.figure(lambda sums: sums[..., 0], "")
    expected = scipy.stats.bootstrap([values], np.mean, method="BCa", rng=1).confidence_interval
    assert found.value == pytest.approx(values.mean())
    assert (found.low, found.high) == pytest.approx(expected, abs=0.08 * width(found))


def test_copies_of_a_tweet_do_not_narrow_the_interval():
    codes = random_table(0)
    copied, groups = np.tile(codes, (9, 1)), np.tile(np.arange(len(codes)), 9)
    once = width(alpha(answers(codes)))
    assert width(alpha(answers(copied, groups))) == pytest.approx(once, rel=0.05)
    assert width(alpha(answers(copied))) == pytest.approx(once / 3, rel=0.2)


@pytest.mark.parametrize(("text", "groups"), [("PP NN UU", None), ("PP NU UU", [7, 7, 7])])
def test_no_interval_is_claimed_where_resampling_changes_nothing(text, groups):
    figure = alpha(answers(text, groups))
    assert figure.value is not None
    assert (figure.low, figure.high) == (None, None)
