from itertools import permutations

import pytest
from sklearn.metrics import cohen_kappa_score, confusion_matrix

from annotate.statistics.pairs import NOTHING_SHARED, confusions, pair
from tests.annotate.statistics.tables import answers, random_table


@pytest.mark.parametrize("seed", range(5))
def test_kappa_and_confusion_equal_scikit_learns(seed):
    codes = random_table(seed)[:, :4]
    everyone, given = list(range(codes.shape[1])), answers(codes)
    matrices = confusions(given, everyone, everyone[::-1])[:, ::-1]
    for first, second in permutations(everyone, 2):
        mine, theirs = codes[(codes[:, [first, second]] >= 0).all(1)].T[[first, second]]
        found = pair(given, first, second)
        assert found.kappa.value == pytest.approx(cohen_kappa_score(mine, theirs), abs=1e-9)
        assert found.confusion == matrices[first, second].tolist()
        assert found.confusion == confusion_matrix(mine, theirs, labels=range(5)).tolist()


def test_eight_pairs():
    found = pair(answers("PP PP NN NN UU PU NU UU"), 0, 1)
    assert found.kappa.value == pytest.approx(0.6364, abs=5e-5)
    assert (found.raw_agreement.value, found.kappa.items) == (0.75, 8)


def test_two_who_never_met_have_no_kappa():
    assert pair(answers("PP- -NN"), 0, 2).kappa.reason == NOTHING_SHARED
