import krippendorff
import numpy as np
import pytest

from annotate.statistics.people import Lean, people, with_consensus
from tests.annotate.statistics.tables import answers, random_table, with_gaps


@pytest.mark.parametrize("seed", range(10))
def test_alpha_without_a_person_is_alpha_of_the_rest(seed):
    codes = random_table(seed)
    for person in people(answers(codes)):
        rest = np.delete(codes, person.annotator, axis=1)
        if rest.shape[1] == 1:
            assert person.alpha_without is None
        else:
            expected = krippendorff.alpha(with_gaps(rest), level_of_measurement="nominal")
            assert person.alpha_without == pytest.approx(expected, abs=1e-9)


def test_consensus_leaves_out_the_person_and_the_ties():
    given = answers("PPP PNN PPN UU- NN-")
    first = people(given)[0]
    assert (first.items, first.consensus_items, first.with_consensus) == (5, 4, 0.75)
    assert with_consensus(given, 0).value == 0.75


def test_a_lean_is_judged_on_the_same_items():
    # The third sees only negative tweets, and calls them so: that is the tweets' doing.
    found = people(answers("UU-- " * 30 + "UP-P " * 30 + "NNN- " * 30))
    leans = {person.annotator: person.lean for person in found}
    assert leans[2] is None
    assert leans[0] in (Lean("neutral", 2 / 3, 1 / 3), Lean("positive", 0, 1 / 3))


def test_one_much_retweeted_difference_is_no_lean():
    found = people(answers("UP " * 40 + "NN " * 10, groups=[0] * 40 + list(range(1, 11))))
    assert [person.lean for person in found] == [None, None]


def test_like_minded_people_are_seldom_said_to_lean():
    everyone = [person for seed in range(40) for person in people(answers(random_table(seed)))]
    assert sum(person.lean is not None for person in everyone) < 0.03 * len(everyone)


def test_missing_a_rare_answer_in_a_crowd_is_no_lean():
    # One of twenty cannot tell on each item, and it is never the first: luck explains that over 40 items.
    codes = np.zeros((40, 20), int)
    codes[np.arange(40), 1 + np.arange(40) % 19] = 4
    assert people(answers(codes))[0].lean is None
