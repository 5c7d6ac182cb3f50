import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import polynomial_kernel

from classify.kernels import svm
from classify.kernels.exact import kernel_values
from classify.kernels.forest import flatten
from classify.kernels.fragments import MOST_PER_INSTANCE, tree_fragments
from classify.kernels.kernels import TreeKernel, VectorKernel, summed_features
from tests.classify.kernels.counting import counted, tree_sets

A = ("NP", ("D", ("a",)), ("N", ("dog",)))
B = ("NP", ("D", ("a",)), ("N", ("cat",)))
C = ("NP", ("D", ("a",)), ("J", ("big",)), ("N", ("dog",)))
decays = st.sampled_from([0.2, 0.4, 1.0])


def kernel(first, second, partial, decay=0.4, depth_decay=0.4):
    return kernel_values(flatten([first, second]), np.array([0]), np.array([1]), partial, decay, depth_decay)[0]


@pytest.mark.parametrize(
    ("first", "second", "partial", "undecayed", "decayed"),
    [
        (A, B, False, 3, 0.96),
        (A, A, False, 6, 1.584),
        (A, B, True, 10, 0.34533376),
        (A, A, True, 15, 0.446091264),
        (A, C, True, 15, 0.4441645056),
        (C, C, True, 36, 0.6395440595),
    ],
)
def test_values_worked_out_by_hand(first, second, partial, undecayed, decayed):
    assert kernel([first], [second], partial, 1.0, 1.0) == undecayed
    assert kernel([first], [second], partial) == pytest.approx(decayed, abs=1e-10)


def test_a_subset_tree_never_breaks_a_production():
    whole, cut = ("VP", ("VBZ",), ("NP",)), ("VP", ("VBZ",))
    assert kernel([whole], [cut], False) == 0
    assert kernel([whole], [cut], True, 1.0, 1.0) == 3


@given(st.lists(tree_sets, min_size=2, max_size=3), st.booleans(), decays, decays)
def test_kernels_count_the_shared_fragments(instances, partial, decay, depth_decay):
    """All the pairs go through one call, which reuses its tables from pair to pair."""
    firsts, seconds = (np.ascontiguousarray(index.ravel()) for index in np.indices([len(instances)] * 2))
    expected = [
        counted(instances[a], instances[b], partial, decay, depth_decay) for a, b in zip(firsts, seconds, strict=True)
    ]
    assert kernel_values(flatten(instances), firsts, seconds, partial, decay, depth_decay) == pytest.approx(expected)


@given(tree_sets, tree_sets, st.booleans(), decays, decays)
def test_with_no_floor_the_listed_fragments_give_the_kernel(first, second, partial, decay, depth_decay):
    hashes, values, (_, cut, _) = tree_fragments(flatten([first, second]), partial, decay, depth_decay, 0.0)
    shared = values[:cut] @ (hashes[:cut, None] == hashes[cut:]) @ values[cut:]
    assert shared == pytest.approx(kernel(first, second, partial, decay, depth_decay), rel=1e-4)


@given(tree_sets, st.booleans())
def test_a_floor_leaves_out_exactly_the_fragments_beneath_it(instance, partial):
    _, every, _ = tree_fragments(flatten([instance]), partial, 0.4, 0.4, 0.0)
    _, kept, _ = tree_fragments(flatten([instance]), partial, 0.4, 0.4, floor := 0.05 if partial else 0.2)
    assert np.sort(kept) == pytest.approx(np.sort(every[every >= floor]))


def test_a_huge_tree_has_a_bounded_list_and_spares_the_next():
    wide = ("S", *[("NP", ("x",))] * 400)
    _, _, bounds = tree_fragments(flatten([[wide], [wide], [wide], [A]]), False, 0.4, 0.4, 0.2)
    assert np.diff(bounds).tolist() == [MOST_PER_INSTANCE] * 3 + [6]


@given(st.lists(tree_sets, min_size=1, max_size=5), st.booleans())
def test_a_normalised_kernel_is_a_kernel_and_features_never_overstate_it(instances, partial):
    gram = svm.summed_gram([made := TreeKernel(instances, partial)])
    assert np.linalg.eigvalsh(gram).min() > -1e-5
    assert np.diag(gram).tolist() == pytest.approx(made.diagonal)
    features = summed_features([made])
    products = (features @ features.T).toarray()
    assert np.diag(products) == pytest.approx(np.diag(gram), abs=1e-5)
    assert (products <= gram + 1e-5).all()


@pytest.mark.parametrize("squared", [False, True])
def test_vector_kernels_match_scikit_learn(squared, monkeypatch):
    monkeypatch.setattr(svm, "BLOCK", 7)
    vectors = np.random.default_rng(0).choice([0.0, 0.0, 1.0, 2.0], (20, 12))
    made = VectorKernel(({str(at): value for at, value in enumerate(row) if value} for row in vectors), squared)
    plain = polynomial_kernel(vectors, degree=1 + squared, gamma=1, coef0=float(squared))
    expected = plain / np.sqrt(np.outer(np.diag(plain), np.diag(plain)))
    features = summed_features([made])
    assert svm.summed_gram([made]) == pytest.approx(expected, abs=1e-5)
    assert (features @ features.T).toarray() == pytest.approx(expected, abs=1e-5)


def test_kernels_combine_by_summing():
    kernels = [TreeKernel([[A], [B], [C]], False), VectorKernel([{"a": 1}, {"a": 1, "b": 1}, {"c": 1}], False)]
    features, expected = summed_features(kernels), 0.96 / 1.584 + 0.5**0.5
    assert svm.summed_gram(kernels)[0] == pytest.approx([2, expected, (features @ features.T)[0, 2]])
    assert (features @ features.T)[0, 1] == pytest.approx(expected)


def test_a_miss_costs_four_false_alarms():
    """One word is subjective a quarter of the time and another a sixth. The line between them is at a fifth."""
    words = ["often"] * 40 + ["seldom"] * 60
    yes, every = np.array([True] * 10 + [False] * 30 + [True] * 10 + [False] * 50), np.arange(100)
    kernels, asked = [VectorKernel(({word: 1} for word in words), False)], np.array([0, 99])
    assert svm.predict_exact(svm.summed_gram(kernels), yes, every, asked, 1).tolist() == [True, False]
    assert svm.predict_fast(summed_features(kernels), yes, every, asked, 1).tolist() == [True, False]
