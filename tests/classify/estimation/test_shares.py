import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from classify.estimation.shares import Population, Sample, estimate_shares

SIZE = 4000


def corpus(mix=(0.08, 0.22, 0.7, 0, 0), skill=2.5, seed=0):
    """True labels, and a model that leans towards the first."""
    random = np.random.default_rng(seed)
    labels = random.choice(5, SIZE, p=mix)
    odds = np.exp(skill * np.eye(5)[labels, :3] + random.normal(size=(SIZE, 3)) + [1, 0, 0])
    return labels, odds / odds.sum(axis=1, keepdims=True)


def simulate(labels, probabilities, chances, copies=None, draws=300):
    """The intervals of each draw, and the true shares."""
    copies = np.ones(SIZE) if copies is None else copies
    chances, random = np.broadcast_to(chances, SIZE), np.random.default_rng(1)
    population = Population(copies.sum(), copies @ probabilities / copies.sum(), copies @ copies)
    everyone = Sample(labels, probabilities, chances, copies)
    found = [estimate_shares(everyone[random.random(SIZE) < chances], population).intervals for _ in range(draws)]
    counts = np.bincount(labels, copies, 5)
    return np.array(found), np.append(counts[:3] / counts[:3].sum(), counts[3:] / counts.sum())


def coverage(found, truth):
    return ((found[..., 1] <= truth) & (truth <= found[..., 2])).mean(axis=0)


def width(found):
    return (found[:, :3, 2] - found[:, :3, 1]).mean()


def labels_alone(labels, chance):
    return simulate(labels, np.full((SIZE, 3), 1 / 3), chance)[0]


@pytest.mark.parametrize("chance", [0.015, 0.075, 0.6])
def test_intervals_cover_the_truth_that_counting_misses(chance):
    labels, probabilities = corpus()
    found, truth = simulate(labels, probabilities, chance)
    assert np.mean(probabilities.argmax(axis=1) == 0) > truth[0] + 0.08
    assert coverage(found, truth)[:3].min() > 0.91
    assert coverage(found, truth)[:3].mean() < 0.98
    assert found[:, :, 0].mean(axis=0) == pytest.approx(truth, abs=0.01)


def test_a_good_model_narrows_the_intervals_and_a_useless_one_costs_nothing():
    labels, good = corpus()
    alone = width(labels_alone(labels, 0.075))
    assert width(simulate(labels, good, 0.075)[0]) < 0.7 * alone
    for useless in (corpus(seed=5)[1], (1 - good) / 2):
        assert width(simulate(labels, useless, 0.075)[0]) < 1.01 * alone


def test_labels_weigh_by_their_chance_of_being_drawn():
    labels, probabilities = corpus(skill=1)
    found, truth = simulate(labels, probabilities, np.where(labels == 0, 0.5, 0.05))
    assert found[:, :, 0].mean(axis=0) == pytest.approx(truth, abs=0.01)
    assert coverage(found, truth).min() > 0.91


def test_shares_are_among_the_items_about_the_target():
    found, truth = simulate(*corpus(mix=(0.1, 0.15, 0.35, 0.3, 0.1)), 0.075)
    assert found[:, :, 0].mean(axis=0) == pytest.approx(truth, abs=0.01)
    assert 0.91 < coverage(found, truth).min() <= coverage(found, truth).max() < 0.99


def test_a_misread_viral_tweet_is_allowed_for_whether_or_not_it_is_drawn():
    labels, probabilities = corpus()
    labels[0], probabilities[0], copies = 2, (0.4, 0.1, 0.5), np.append(1500.0, np.ones(SIZE - 1))
    assert coverage(*simulate(labels, probabilities, 0.075, copies))[:3].min() > 0.91


def test_a_model_that_is_right_on_the_whole_sample_still_leaves_room_for_error():
    labels, _ = corpus()
    probabilities = np.eye(3)[labels]
    labels[np.flatnonzero(labels == 2)[:40]] = 1
    assert coverage(*simulate(labels, probabilities, 0.025))[:3].min() > 0.93


def test_labelling_every_item_gives_the_exact_shares():
    found, truth = simulate(*corpus(mix=(0.1, 0.2, 0.5, 0.15, 0.05)), 1.0, draws=1)
    assert found[0] == pytest.approx(np.repeat(truth[:, None], 3, axis=1))


@pytest.mark.parametrize(("size", "is_powered"), [(29, False), (30, True)])
def test_under_thirty_labels_get_wilsons_interval(size, is_powered):
    labels, probabilities = corpus()
    sample = Sample(labels, probabilities, np.full(SIZE, 0.1), np.ones(SIZE))[:size]
    shares = estimate_shares(sample, Population(SIZE, probabilities.mean(axis=0), SIZE))
    expected = binomtest(int(np.sum(labels[:size] == 2)), size).proportion_ci(method="wilson")
    assert shares.is_prediction_powered == is_powered
    assert (shares.intervals[2][1:] == pytest.approx(tuple(expected))) != is_powered


@given(
    st.lists(st.tuples(st.integers(0, 4), st.floats(1e-6, 1), st.integers(1, 10**6)), min_size=1, max_size=4),
    st.integers(1, 60),
    st.integers(0, 99),
)
def test_any_sample_gives_ordered_intervals_whose_shares_sum_to_one(kinds, repeats, seed):
    labels, chances, copies = map(np.array, zip(*kinds * repeats, strict=True))
    probabilities = np.random.default_rng(seed).dirichlet([0.2] * 3, len(labels) + 1)
    items = float((copies / chances).sum())
    sample = Sample(labels, probabilities[1:], chances, copies * 1.0)
    intervals = estimate_shares(sample, Population(items, probabilities[0], items)).intervals
    assert all(0 <= low <= estimate <= high <= 1 for estimate, low, high in filter(None, intervals))
    if labels.min() < 3:
        assert sum(interval.estimate for interval in intervals[:3]) == pytest.approx(1)
    else:
        assert intervals[:3] == [None] * 3
