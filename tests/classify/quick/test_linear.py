import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge

from classify.jiang.feature_table import FeatureTable
from classify.quick import ridge
from classify.quick.linear import Features, Linear
from tests.classify.networks.tiny import example


def test_the_ridge_is_scikit_learns_and_its_scores_are_held_out(monkeypatch):
    monkeypatch.setattr(ridge, "TOLERANCE", 1e-5)
    rng, theirs = np.random.default_rng(0), Ridge(fit_intercept=False)
    x, wanted = np.hsplit(rng.normal(size=(60, 23)).astype(np.float32), [20])
    folds = np.arange(60) % ridge.INNER_FOLDS
    ours = ridge.fit_ridge(x[:, :8], csr_array(x[:, 8:]), wanted[:, None], folds)
    assert np.vstack([ours.on_dense, ours.on_sparse]) == pytest.approx(theirs.fit(x, wanted).coef_.T, abs=1e-3)
    unseen = folds == 1
    without = theirs.fit(x[~unseen], wanted[~unseen]).predict(x)
    assert ours.held_out[unseen] == pytest.approx(without[unseen], abs=1e-3)
    assert ours.left[:, 1] == pytest.approx((wanted - without) * ~unseen[:, None], abs=1e-3)


def prices(count, targets, seed, welcome_a_rise=(), in_words=True):
    """A rise is bad news, but for the targets that welcome one. It shows in the words or else in the vectors."""
    rng = np.random.default_rng(seed)
    about, rises = rng.choice(targets, count).astype(object), rng.random(count) < 0.5
    words = [{f"word:{rng.integers(50)}": 1, f"word:{rise and in_words}": 4} for rise in rises]
    dense = rng.normal(size=(count, 4)).astype(np.float32)
    dense[:, 0] += 10 * rises * (not in_words)
    return Features(dense, FeatureTable.of(words), about), np.where(rises == np.isin(about, welcome_a_rise), 0, 2)


def fitted(features, y):
    return Linear.fit(features, y, np.arange(len(y)), np.ones(1), 0)


@pytest.mark.parametrize("in_words", [True, False])
def test_the_same_text_can_praise_one_target_and_blame_another(in_words):
    linear = fitted(*prices(600, ["rent", "fuel", "tax", "pay"], 0, ["pay"], in_words))
    features, y = prices(200, ["rent", "pay", "never labelled"], 1, ["pay"], in_words)
    scores = linear.scores(features)
    assert (scores.argmax(axis=1) == y).mean() > 0.95
    assert (Linear.restored(*linear.stored()).scores(features) == scores).all()
    assert linear.scores(features[[7]])[0] == pytest.approx(scores[7])


def test_every_spelling_of_a_name_is_one_target():
    examples = [example("Fine", name) for name in ("Zorp's shop", "ZORP’S  shop ", "Blix")]
    first, second, other = Features.of(examples, np.zeros((3, 1)), FeatureTable.of([{}] * 3)).targets
    assert first == second != other


@pytest.mark.parametrize("name", ["sparse", "dense 0", "sparse 1", "biases 1"])
def test_weights_that_were_cut_short_are_refused(name):
    card, arrays = fitted(*prices(200, ["rent", "pay"], 0, ["pay"])).stored()
    with pytest.raises(ValueError, match="do not fit"):
        Linear.restored(card, arrays | {name: arrays[name][:-1]})


def test_targets_that_are_judged_alike_seldom_get_weights_of_their_own():
    studies = (prices(600, ["rent", "fuel", "tax"], seed) for seed in range(20))
    assert sum(bool(fitted(features, np.where(np.arange(600) % 5, y, 1)).own) for features, y in studies) <= 5


def test_a_model_of_the_first_release_gives_the_same_scores():
    arrays = {"dense": np.float32([[1, 0, 0]]), "sparse": np.float32([[0, 2, 0], [0, 0, 3]]), "biases": np.ones(3)}
    table = FeatureTable.of([{"word:b": 2, "word:new": 9}])
    features = Features(np.float32([[5]]), table, np.array(["pay"], object))
    assert Linear.restored({"names": ["word:a", "word:b"]}, arrays).scores(features).tolist() == [[6, 1, 7]]
