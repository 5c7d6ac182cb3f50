import krippendorff
import numpy as np
import pytest
from agreement.metrics import gwets_gamma, observed_agreement, scotts_pi
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from annotate.statistics.overall import NO_OVERLAP, NO_VARIATION, overall
from tests.annotate.statistics.tables import alpha, answers, random_table, with_gaps

TABLES = arrays(np.int64, st.tuples(st.integers(1, 8), st.integers(1, 4)), elements=st.integers(-1, 4))


def exactly(value):
    return pytest.approx(value, abs=1e-9)


def tally(codes, scale=5):
    tallies = np.column_stack([(codes == code).sum(1) for code in range(scale)])
    return tallies[tallies.sum(1) > 1]


def oracle_alpha(codes, level="nominal"):
    return exactly(krippendorff.alpha(with_gaps(codes), level_of_measurement=level))


@pytest.mark.parametrize("seed", range(25))
def test_every_coefficient_equals_its_oracle_with_answers_missing(seed):
    codes = random_table(seed)
    sentiments = np.where(codes < 3, codes, -1)
    found = overall(answers(codes))
    assert found.alpha.value == oracle_alpha(codes)
    assert found.alpha_ordinal.value == oracle_alpha(sentiments, "ordinal")
    assert found.raw_agreement.value == exactly(observed_agreement(tally(codes)))
    assert found.gwet_ac1.value == exactly(gwets_gamma(tally(codes)))
    for code, one in enumerate(found.classes):
        if one.answers:
            assert one.alpha.value == oracle_alpha(np.where(codes < 0, -1, codes == code))

    three = overall(answers(codes, scale=3))
    assert three.alpha.value == oracle_alpha(sentiments)
    assert three.alpha_ordinal.value == exactly(found.alpha_ordinal.value)
    assert three.gwet_ac1.value == exactly(gwets_gamma(tally(codes, 3)))


@pytest.mark.parametrize("seed", range(10))
def test_fleiss_kappa_equals_its_oracle(seed):
    # Fleiss' kappa is Scott's pi for any number of annotators, and the oracle lists it under that name.
    codes = random_table(seed, complete=True)
    assert overall(answers(codes)).fleiss_kappa.value == exactly(scotts_pi(tally(codes)))


def test_eight_pairs():
    found = overall(answers("PP PP NN NN UU PU NU UU"))
    assert found.raw_agreement.value == exactly(0.75)
    assert found.alpha.value == pytest.approx(0.6471, abs=5e-5)
    assert found.alpha_ordinal.value == exactly(0.8125)
    assert [one.matched.value for one in found.classes] == [exactly(4 / 5), exactly(4 / 6), exactly(4 / 5), None, None]


def test_a_lone_answer_counts_for_nothing():
    found = overall(answers("PPP NN- U-U NNN P--"))
    assert (found.alpha.value, found.alpha.items, found.answers) == (1, 4, 10)
    assert found.fleiss_kappa.value is None
    assert "2 to 3" in found.fleiss_kappa.reason


def test_one_answer_throughout_leaves_alpha_undefined():
    found = overall(answers("UU " * 12))
    assert found.raw_agreement.value == 1
    assert (found.alpha.value, found.alpha.reason) == (None, NO_VARIATION)
    assert found.alpha_ordinal.value is None


def test_skew_drags_alpha_down_and_leaves_ac1():
    found = overall(answers("UU " * 19 + "UN"))
    assert found.alpha.value == exactly(0)
    assert found.raw_agreement.value == exactly(0.95)
    assert found.gwet_ac1.value == pytest.approx(0.9494, abs=5e-5)


def test_no_overlap_is_the_reason_for_everything():
    found = overall(answers("P- -N"))
    assert {found.alpha.reason, found.raw_agreement.reason, found.fleiss_kappa.reason} == {NO_OVERLAP}


def test_disagreements_split_as_in_the_paper():
    kinds = overall(answers("PP " * 86 + "PU " * 6 + "UN " * 7 + "PN")).kinds
    assert [(kind.items, kind.value) for kind in kinds.values()] == [
        (13, exactly(13 / 14)),
        (1, exactly(1 / 14)),
        (0, 0),
    ]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(TABLES)
def test_any_table_gives_figures_in_range_or_a_reason(codes):
    found = overall(answers(codes))
    per_class = [figure for one in found.classes for figure in (one.alpha, one.matched)]
    main = [found.alpha, found.alpha_ordinal, found.raw_agreement, found.fleiss_kappa, found.gwet_ac1]
    for figure in (*main, *per_class, *found.kinds.values()):
        assert (figure.value is None) == bool(figure.reason)
        if figure.low is not None:
            assert -1 - 1e-9 <= figure.low <= figure.value <= figure.high <= 1 + 1e-9


@pytest.mark.parametrize("seed", range(3))
def test_neither_the_order_of_items_nor_the_route_moves_an_interval(seed):
    codes = random_table(seed)
    first, second = overall(answers(codes)).alpha, alpha(answers(codes[::-1, ::-1]))
    assert (first.value, first.low, first.high) == exactly((second.value, second.low, second.high))
