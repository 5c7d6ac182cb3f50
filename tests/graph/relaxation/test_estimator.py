from dataclasses import replace

import numpy as np
import pytest

from graph.relaxation.estimator import Relaxation
from graph.relaxation.evidence import Evidence, softmax
from graph.relaxation.links import build_graph
from graph.relaxation.relations import PRODUCT, Family, Relation
from tests.graph.worlds import PRIOR, bare_tweets, guessed, loyal_authors, loyal_views, one_target, shuffled, tangle


def relaxed(graph, evidence, method="learned", start=None):
    return Relaxation(method).fit(graph, evidence, start).predict_proba(graph, evidence)


def gain(graph, evidence, truth, **options):
    after = relaxed(graph, evidence, **options)
    return (after.argmax(axis=1) == truth).mean() - (evidence.text.argmax(axis=1) == truth).mean()


@pytest.mark.parametrize("labelled", [1, 0.03, 0])
def test_loyal_authors_help_however_few_the_labels(labelled):
    graph, truth = loyal_authors(3000)
    assert gain(graph, guessed(truth, labelled), truth) > 0.025


@pytest.mark.parametrize("labelled", [1, 0.03, 0])
def test_links_that_mean_nothing_change_nothing(labelled):
    graph, truth = loyal_authors(3000)
    evidence = guessed(truth, labelled)
    assert (relaxed(shuffled(graph, 0), evidence) == evidence.text).all()


def test_the_product_counts_the_prior_again_and_loses():
    graph, truth = loyal_authors(3000, loyalty=0.3)
    assert gain(graph, guessed(truth), truth, method=PRODUCT) < -0.03 < 0 <= gain(graph, guessed(truth), truth) + 0.003


def test_echoes_in_a_dense_graph_do_not_run_away():
    count, random = 12_000, np.random.default_rng(0)
    author, (views, whims) = random.integers(count // 40, size=count), random.choice(3, (2, count), p=PRIOR)
    truth = np.where(random.random(count) < 0.6, views[author], whims)
    camp = np.where(random.random(count) < 0.4, truth, random.integers(3, size=count))
    tags = np.column_stack([np.arange(3 * count) // 3, 3 * random.integers(120, size=3 * count) + camp.repeat(3)])
    graph = build_graph(bare_tweets(count, author=author, tags=tags), np.arange(count), random.integers(3, size=count))
    assert gain(graph, guessed(truth, 0.05), truth) > 0.07


def contrary_replies():
    parents = np.random.default_rng(0).choice(3, size=1000, p=PRIOR)
    graph = one_target(bare_tweets(2000, reply_to=np.append(np.full(1000, -1), np.arange(1000))))
    return graph, np.append(parents, 2 - parents)


def test_replies_may_signal_disagreement():
    graph, truth = contrary_replies()
    assert gain(graph, guessed(truth, 0.15), truth) > 0.05


def test_what_one_corpus_taught_serves_another_without_labels():
    graph, truth = contrary_replies()
    taught = Relaxation().fit(graph, guessed(truth)).transferable_
    unlabelled = guessed(truth, 0, seed=1)
    assert gain(graph, unlabelled, truth) == 0
    assert gain(graph, unlabelled, truth, start=taught) > 0.05


@pytest.mark.parametrize("timed_teacher", [True, False])
def test_what_was_learned_of_authors_serves_with_or_without_times(timed_teacher):
    def authors(count, timed):
        author, truth = loyal_views(count)
        return one_target(bare_tweets(count, author=author, time=np.arange(count) * (1 if timed else np.nan))), truth

    graph, truth = authors(2000, timed_teacher)
    taught = Relaxation().fit(graph, guessed(truth)).transferable_
    graph, truth = authors(8, not timed_teacher)
    evidence = guessed(truth, 0)
    assert (relaxed(graph, evidence) == evidence.text).all()
    assert (relaxed(graph, evidence, start=taught) != evidence.text).any()


def test_an_earlier_tweet_may_bear_otherwise_than_a_later_one():
    first = np.random.default_rng(0).integers(3, size=1000)
    graph = one_target(bare_tweets(2000, author=np.arange(2000) % 1000, time=np.arange(2000.0)))
    truth = np.append(first, (first + 1) % 3)
    untimed = one_target(bare_tweets(2000, author=np.arange(2000) % 1000))
    assert gain(graph, guessed(truth), truth) > gain(untimed, guessed(truth), truth) + 0.03


def test_labels_overrule_what_another_corpus_taught():
    graph, truth = contrary_replies()
    taught, evidence = Relaxation().fit(graph, guessed(truth)).transferable_, guessed(truth, seed=1)
    assert gain(shuffled(graph, 0), evidence, truth, start=taught) == 0


def test_liking_one_target_may_mean_disliking_another():
    views = 2 * np.random.default_rng(0).integers(2, size=600)
    graph = build_graph(bare_tweets(1800, author=np.arange(1800) // 3), np.arange(1800), np.arange(1800) % 3)
    truth = np.column_stack([views, views, 2 - views]).ravel()
    assert gain(graph, guessed(truth), truth) > 0.1


@pytest.mark.parametrize("labelled", [1, 0])
def test_pairs_of_rare_targets_do_not_prove_themselves(labelled):
    """Each pair of targets has one link each way, so its side could be read from the link back."""
    graph = build_graph(bare_tweets(1500, author=np.arange(1500) // 2), np.arange(1500), np.arange(1500))
    evidence = guessed(2 * np.random.default_rng(0).integers(2, size=1500), labelled)
    assert (relaxed(graph, evidence) == evidence.text).all()


@pytest.mark.parametrize("method", ["learned", PRODUCT])
def test_no_label_of_a_fold_reaches_that_fold(method):
    graph, truth = loyal_authors(1200)
    evidence = guessed(truth, 0.7)
    own = evidence.folds == 2
    other = replace(evidence, labels=np.where(own, (truth + 1) % 3, evidence.labels))
    first, second = relaxed(graph, evidence, method), relaxed(graph, other, method)
    assert (first[own] == second[own]).all()
    assert (first[own] != evidence.text[own]).any()
    assert (first[~own] != second[~own]).any()


def test_a_label_passes_to_a_retweet_but_never_comes_back_from_it():
    graph = one_target(bare_tweets(3, retweet_of=np.array([-1, 0, 0]), group=np.zeros(3, int)))
    text = np.tile([0.1, 0.8, 0.1], (3, 1))
    after = relaxed(graph, Evidence(text, np.array([2, -1, 2]), np.array([0, -1, 1])))
    assert after[1].argmax() == 2
    assert after[[0, 2]] == pytest.approx(text[[0, 2]], abs=1e-6)


def test_retweets_stay_in_use_when_their_texts_add_nothing():
    """Held out together, a pair shows only noise. The link must stay, for the retweets that have no label."""
    pairs = np.arange(120) % 60
    graph = one_target(bare_tweets(120, retweet_of=np.append(np.full(60, -1), pairs[:60]), group=pairs))
    for seed in range(10):
        random = np.random.default_rng(seed)
        once = guessed(random.choice(3, size=60, p=PRIOR), seed=seed)
        text = softmax(np.log(once.text[pairs]) + random.normal(scale=0.05, size=(120, 3)))
        evidence = Evidence(text, np.append(np.full(60, -1), once.labels), np.append(np.full(60, -1), once.folds))
        assert (relaxed(graph, evidence)[:60].argmax(axis=1) == once.labels).all()


@pytest.mark.parametrize("method", ["learned", PRODUCT])
@pytest.mark.parametrize("count", [1, 2, 7, 60])
def test_any_small_graph_gives_probabilities(method, count):
    graph, evidence, _ = tangle(count, len(Relation) * count, count)
    evidence.text[0] = [1, 0, 0]
    assert relaxed(graph, evidence, method).sum(axis=1) == pytest.approx(1, abs=1e-5)


def test_strength_is_reported_by_family():
    graph, truth = loyal_authors(2000)
    assert Relaxation().fit(graph, guessed(truth)).choices_[-1].strengths.keys() == {Family.AUTHOR}


@pytest.mark.parametrize("settings", [{"method": "sum"}, {"damping": 1}, {"max_iter": 0}])
def test_impossible_settings_are_refused(settings):
    with pytest.raises(ValueError, match="must be"):
        Relaxation(**settings).fit(*tangle(5, 30, 0)[:2])
