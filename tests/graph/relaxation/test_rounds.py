from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graph.relaxation.bearings import Learned, Product
from graph.relaxation.evidence import Evidence
from graph.relaxation.explanation import explain
from graph.relaxation.record import Record, arrays_of_graph, arrays_of_pass
from graph.relaxation.relations import Relation
from graph.relaxation.rounds import relax
from tests.graph.reference import relax_plainly, to_networkx
from tests.graph.worlds import bare_tweets, one_target, tangle

AGREE = Learned([[2, 0, 0], [0, 2, 0], [0, 0, 2], [0, 0, 0]])
SEEDS, FOLDS = st.integers(0, 10_000), st.sampled_from([-1, 0])


def as_product(bearings, seed):
    return {r: Product(np.random.default_rng(seed + r).dirichlet([3] * 3, 3).tolist()) for r in bearings}


def recorded(graph, evidence, bearings, fold=-1):
    done = relax(graph, evidence, bearings, fold, 0.1, 1e-3, 8)
    arrays = dict([*arrays_of_graph(graph, evidence), *arrays_of_pass(graph, evidence, done, bearings)])
    return done, Record(arrays.__getitem__)


def one_author(text, labels=None):
    graph = one_target(bare_tweets(len(text), author=np.zeros(len(text), int)))
    return graph, Evidence(np.array(text), np.array(labels or [-1] * len(text)), np.full(len(text), -1))


@given(SEEDS, FOLDS, st.booleans(), st.sampled_from([0, 0.1, 0.6]))
def test_arrays_agree_with_the_plain_loop(seed, fold, product, damping):
    graph, evidence, bearings = tangle(30, 72, seed)
    bearings = as_product(bearings, seed) if product else bearings
    done = relax(graph, evidence, bearings, fold, damping, 1e-3, 6)
    expected = np.array(relax_plainly(to_networkx(graph, evidence, fold), bearings, damping, done.n_iter))
    assert done.probabilities == pytest.approx(expected[done.nodes], abs=1e-4)


@given(SEEDS, FOLDS, st.booleans())
def test_pushes_add_up_to_the_change_that_the_rounds_made(seed, fold, product):
    graph, evidence, bearings = tangle(16, 45, seed)
    done, record = recorded(graph, evidence, as_product(bearings, seed) if product else bearings, fold)
    for node, after in zip(done.nodes, done.probabilities, strict=True):
        found, before = explain(record, node), evidence.text[node]
        change = np.log(after[found.new] / after[found.rival]) - np.log(before[found.new] / before[found.rival])
        assert found.signed_pushes[:, -1].sum() == pytest.approx(change, abs=1e-4)
        assert found.probabilities[[0, -1]] == pytest.approx(np.array([before, after]), abs=1e-5)
        assert (node in done.changed) == (found.old != found.new) == bool(len(found.causes))
        if len(found.causes):
            without = found.scores[-1] - found.pushes[found.causes[: 1 if found.decisive.any() else None], -1].sum(
                axis=0
            )
            assert without.argmax() == found.old
            assert (found.probabilities.argmax(axis=1)[found.turned_in - 1 :] == found.new).tolist().count(False) == 1


def test_a_neighbour_is_decisive_only_if_the_old_label_would_stand_without_it():
    unsure, sure, mild = [0.1, 0.55, 0.35], [0.01, 0.01, 0.98], [0.2, 0.3, 0.5]
    found = explain(recorded(*one_author([unsure, mild, sure]), {Relation.AUTHOR: AGREE})[1], 0)
    assert (found.old, found.new, found.neighbours.tolist(), found.decisive.tolist()) == (1, 2, [2, 1], [True, False])

    graph, evidence = one_author([[0.1, 0.46, 0.44], sure, sure])
    found = explain(recorded(graph, evidence, {Relation.AUTHOR: AGREE})[1], 0)
    assert (found.new, found.decisive.any(), len(found.causes)) == (2, False, 2)


def test_a_tweets_own_text_does_not_return_to_it_through_its_author():
    graph, evidence = one_author([[0.9, 0.05, 0.05], [0.3, 0.4, 0.3]])
    done, record = recorded(graph, evidence, {Relation.AUTHOR: AGREE})
    assert (done.n_iter, done.converged) == (1, True)
    assert explain(record, 0).said[0, -1] == pytest.approx([0.3, 0.4, 0.3])


def test_a_neighbour_speaks_by_its_human_label():
    graph, evidence = one_author([[0.3, 0.4, 0.3], [0.9, 0.05, 0.05]], labels=[-1, 2])
    found = explain(recorded(graph, evidence, {Relation.AUTHOR: AGREE})[1], 0)
    assert (found.new, found.is_human.tolist()) == (2, [True])


def test_a_hidden_fold_hears_only_the_model_that_never_saw_it():
    graph, evidence = one_author([[0.3, 0.4, 0.3], [0.98, 0.01, 0.01]], labels=[0, -1])
    evidence = replace(evidence, folds=np.array([0, -1]), unseen={0: (np.array([1]), np.array([[0.01, 0.01, 0.98]]))})
    assert relax(graph, evidence, {Relation.AUTHOR: AGREE}, 0, 0.1, 1e-3, 5).probabilities.argmax() == 2


def test_the_round_limit_is_kept_and_reported():
    done = relax(*tangle(30, 90, 1), -1, 0.1, 1e-6, 3)
    assert (done.n_iter, done.converged) == (3, False)
