import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn import metrics

from annotate.labels import SENTIMENTS
from classify.evaluation.calibration import calibration
from classify.evaluation.comparison import compare
from classify.evaluation.scores import macro_f1, score

LABEL = st.integers(0, 2)


def guesses(rng, truth, accuracy):
    return np.where(rng.random(len(truth)) < accuracy, truth, (truth + rng.integers(1, 3, len(truth))) % 3)


def width(estimate):
    return estimate["high"] - estimate["low"]


@pytest.mark.filterwarnings("ignore:A single label")
@given(st.lists(st.tuples(LABEL, LABEL, st.integers(0, 9), st.sampled_from([1, 2.5, 300])), min_size=1, max_size=40))
def test_weighted_scores_equal_scikit_learns(rows):
    truth, predicted, groups, weights = zip(*rows, strict=True)
    scores = json.loads(json.dumps(score(truth, predicted, groups, weights), allow_nan=False))
    same = {"y_true": truth, "y_pred": predicted, "sample_weight": weights}
    assert scores["accuracy"]["value"] == pytest.approx(metrics.accuracy_score(**same))
    assert scores["macro_f1"]["value"] == pytest.approx(metrics.f1_score(**same, average="macro"))
    assert scores["confusion"] == metrics.confusion_matrix(truth, predicted, labels=[0, 1, 2]).tolist()
    expected = metrics.precision_recall_fscore_support(**same, labels=[0, 1, 2], average=None, zero_division=np.nan)
    for name, values in zip(("precision", "recall", "f1"), expected, strict=False):
        found = np.array([scores["classes"][label][name]["value"] for label in SENTIMENTS], float)
        np.testing.assert_allclose(found, values)


def test_the_majority_baseline_follows_the_weights():
    scores = score([0, 0, 2], [0, 0, 0], [1, 2, 3], [1, 1, 6])
    assert (scores["majority_label"], scores["majority"]["value"]) == ("negative", 0.75)


def test_retweets_do_not_narrow_an_interval():
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=200)
    predicted, groups = guesses(rng, truth, 0.7), np.arange(200)
    once = score(truth, predicted, groups)["accuracy"]
    assert width(once) == pytest.approx(2 * 1.96 * np.sqrt(0.7 * 0.3 / 200), rel=0.15)
    tenfold = score(*(np.repeat(values, 10) for values in (truth, predicted, groups)))["accuracy"]
    assert width(tenfold) == pytest.approx(width(once), rel=0.15)


def test_intervals_cover_the_accuracy_of_a_population_sampled_unevenly():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(200):
        truth = rng.integers(3, size=300)
        predicted = guesses(rng, truth, np.repeat([0.9, 0.5], 150))
        estimate = score(truth, predicted, np.arange(300), np.repeat([3.0, 1.0], 150))["accuracy"]
        covered += estimate["low"] <= 0.8 <= estimate["high"]
    assert 0.92 <= covered / 200 <= 0.99


@pytest.mark.parametrize("rare_row", [[0.4, 1.3, 1.3], [2.6, 0.2, 0.2]])
def test_macro_f1s_intervals_cover_where_a_label_has_about_three_items(rare_row):
    population = np.array([rare_row, [0.5, 40, 9], [0.5, 9, 38]]) / 100
    rng, value, covered = np.random.default_rng(0), macro_f1(population), []
    mended = population + np.outer([1, 0, 0], [rare_row[1] / 100, -rare_row[1] / 100, 0])
    while len(covered) < 100:
        truth, predicted = divmod(rng.choice(9, 100, p=population.ravel()), 3)
        if 0 in truth:
            after = np.where((truth == 0) & (predicted == 1), 0, predicted)
            found = score(truth, predicted, range(100))["macro_f1"]
            gain = compare(truth, predicted, after, range(100))["macro_f1"]
            holds_gain = gain["low"] is None or gain["low"] <= macro_f1(mended) - value <= gain["high"]
            covered.append((found["low"] <= value <= found["high"], holds_gain))
    assert np.mean(covered, axis=0).min() >= 0.93


def test_a_label_that_never_shows_is_not_imagined():
    assert score([0] * 50 + [2] * 50, [0] * 49 + [2] * 51, range(100))["macro_f1"]["low"] > 0.93


def test_a_rare_label_on_which_both_agree_does_not_hide_a_clear_gain():
    truth, before = divmod(np.repeat(range(9), [2000, 400, 1, 400, 2200, 1, 2, 3, 3]), 3)
    after = np.concatenate([truth[:2200], before[2200:]])
    found = compare(truth, before, after, range(len(truth)))["macro_f1"]
    assert found["p"] < 0.001 and found["low"] > 0.01


@pytest.mark.parametrize("fixed", [3, 5])
def test_a_few_fixes_and_no_break_leave_the_gain_in_doubt(fixed):
    truth, before = [0, 1, 2] * 40, [1, 2, 0] * 10 + [0, 1, 2] * 30
    found = compare(truth, before, truth[:fixed] + before[fixed:], range(120))
    assert found["accuracy"]["low"] <= 0 and found["macro_f1"]["low"] <= 0
    # The p-value alone only takes the interval to 0. It is the prior that allows for a break that was not seen.
    if fixed == 3:
        assert found["accuracy"]["low"] < 0 and found["macro_f1"]["low"] < 0


@pytest.mark.parametrize(("fixed", "broke"), [(3, 0), (20, 8), (5, 5), (4, 15)])
def test_the_paired_test_is_mcnemars_where_each_item_is_a_group(fixed, broke):
    before, after = [1] * fixed + [0] * broke + [0] * 100, [0] * fixed + [1] * broke + [0] * 100
    result = compare([0] * len(before), before, after, range(len(before)))
    assert (result["fixed"], result["broke"]) == (fixed, broke)
    assert result["accuracy"]["value"] == pytest.approx((fixed - broke) / len(before))
    assert result["accuracy"]["p"] == pytest.approx(binomtest(fixed, fixed + broke).pvalue, abs=0.025)


def test_fixing_one_tweet_with_many_retweets_proves_nothing():
    truth, before, groups = [0] * 100, [1] * 30 + [0] * 70, [0] * 30 + list(range(1, 71))
    assert compare(truth, before, truth, groups)["accuracy"]["p"] == 1
    assert compare(truth, before, truth, range(100))["accuracy"]["p"] < 0.01


def test_runs_that_agree_do_not_differ():
    result = compare([0, 1, 2], [0, 1, 1], [0, 1, 1], [1, 2, 3])
    assert result["macro_f1"] == {"value": 0, "low": None, "high": None, "p": 1}


def test_calibration_weighs_each_bins_gap():
    probabilities = [[1, 0, 0], [0.95, 0.05, 0], [0.2, 0.25, 0.55]]
    result = calibration([0, 1, 2], probabilities, [1, 1, 2])
    assert [(found["low"], found["accuracy"], found["items"]) for found in result["bins"]] == [
        (0.5, 1, 1),
        (0.9, 0.5, 2),
    ]
    assert result["error"] == pytest.approx((0.45 + 0.475) / 2)
