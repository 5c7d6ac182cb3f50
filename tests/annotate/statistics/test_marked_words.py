import krippendorff
import numpy as np
import pytest
from sklearn.metrics import f1_score

from annotate.statistics.marked_words import MarkedTweet, word_agreement

WORDS = [(start, start + 4) for start in range(0, 50, 5)]


@pytest.mark.parametrize("seed", range(5))
def test_figures_equal_their_oracles_word_by_word(seed):
    rng = np.random.default_rng(seed)
    marked = (rng.random((30, 1, len(WORDS))) < 0.2) ^ (rng.random((30, 2, len(WORDS))) < 0.1)
    tweets = [
        MarkedTweet.of(group, WORDS, [[WORDS[at] for at in np.flatnonzero(one)] for one in both])
        for group, both in enumerate(marked)
    ]
    by_person = marked.transpose(1, 0, 2).reshape(2, -1).astype(int)
    found = word_agreement(tweets)
    assert found.alpha.value == pytest.approx(krippendorff.alpha(by_person, level_of_measurement="nominal"), abs=1e-9)
    assert found.matched.value == pytest.approx(f1_score(*by_person), abs=1e-9)


def test_a_word_counts_once_however_a_person_cut_their_spans():
    phrase, scraps, gap = [[0, 9]], [[0, 2], [1, 4], [6, 7]], [[9, 10]]
    assert MarkedTweet.of(0, WORDS[:3], [phrase, scraps, gap]).votes == [2, 2, 0]


def test_marking_nothing_is_an_answer_and_marking_alone_is_not():
    found = word_agreement([MarkedTweet.of(0, WORDS, [[WORDS[0]], []]), MarkedTweet.of(1, WORDS, [[WORDS[0]]])])
    assert (found.tweets, found.alpha.items, found.matched.value) == (1, 10, 0)
    assert word_agreement([]).alpha.value is None
