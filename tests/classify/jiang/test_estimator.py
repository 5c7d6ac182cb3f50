import json
import zipfile
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_predict

import towards
from annotate.labels import CODES, SENTIMENTS
from classify.evidence.display import display
from classify.jiang.estimator import PaperModel
from classify.jiang.features import features
from classify.linguistics.lexicons import default_lexicon
from classify.linguistics.parser import parse
from tests.classify.jiang.sentences import about, example


@pytest.fixture(scope="module")
def labelled():
    """The demo's posts, as examples and their labels."""
    lines = (Path(towards.__file__).parent / "demo" / "posts.jsonl").read_text("utf-8").splitlines()
    posts = [json.loads(line) for line in lines]
    pairs = [
        (about(parse([post["text"]])[0], target), CODES[label])
        for post in posts
        for target, label in post["labels"].items()
        if label in SENTIMENTS
    ]
    return [case for case, _ in pairs], np.array([label for _, label in pairs])


@pytest.fixture(scope="module")
def model(labelled):
    return PaperModel({"Zorp": {"battery": "pmi"}}).fit(*labelled)


def says(model, text, target="Zorp"):
    return SENTIMENTS[model.predict([example(text, target)])[0]]


@pytest.mark.parametrize(("liked", "loathed"), [("Zorp", "Blix"), ("Blix", "Zorp"), ("Nim", "Quax")])
def test_two_targets_of_one_tweet_get_their_own_labels(model, liked, loathed):
    text = f"{liked} is wonderful but {loathed} is dreadful"
    assert (says(model, text, liked), says(model, text, loathed)) == ("positive", "negative")


def test_the_target_is_found_after_900_words(model):
    text = "filler " * 900 + "Zorp is awful"
    assert "after:awful" in dict(model.explain(example(text)).polarity.weights)
    assert says(model, text) == "negative"


def test_an_item_with_no_mention_is_classified(model):
    assert says(model, "They blew it again, what a terrible failure") == "negative"


@pytest.mark.parametrize(
    "texts",
    [
        (
            "I can’t trust Zorp",
            "I can't trust Zorp",
            "I ca n't trust Zorp",
            "I cant trust Zorp",
            "I can ` t trust Zorp",
        ),
        ("Zorp😡😡", "Zorp 😡 😡"),
        ("Zorp (new) & “fine” :)", 'Zorp -LRB- new -RRB- &amp; " fine " :-RRB-'),
        ("Zorp is so good", "Zorp  is\r\n\r\nsooo gooood"),
    ],
)
def test_ways_of_typing_one_thing_give_the_same_features(texts):
    first, *others = (features(example(text), {}, default_lexicon()) for text in texts)
    assert all(other == first for other in others)


@given(
    st.lists(st.sampled_from(["Zorp", "not", "love", "is", "it", "#epicfail", ".", "battery"]) | st.text(max_size=5))
)
def test_evidence_adds_up_to_the_prediction_on_any_text(model, words):
    case = example(" ".join(words))
    evidence, [probabilities] = model.explain(case), model.predict_proba([case])
    subjective, positive = (
        expit(step.bias + sum(weight for _, weight in step.weights))
        for step in (evidence.subjectivity, evidence.polarity)
    )
    assert probabilities == pytest.approx([subjective * positive, 1 - subjective, subjective * (1 - positive)])
    assert display(evidence)["label"] == SENTIMENTS[probabilities.argmax()]


def test_every_feature_has_words_for_the_page(model):
    evidence = model.explain(example("Zorp is great"))
    everything = evidence.polarity._replace(weights=[(name, 1.0) for name in model.rows_])
    assert len(display(evidence._replace(polarity=everything))["steps"][1]["rest"]) > 1000


def test_scikit_learn_can_cross_validate_it_and_the_probabilities_are_calibrated(labelled):
    examples, labels = labelled
    probabilities = cross_val_predict(PaperModel(), examples, labels, method="predict_proba")
    accuracy = (probabilities.argmax(axis=1) == labels).mean()
    assert accuracy > np.bincount(labels).max() / len(labels) + 0.1
    assert probabilities.max(axis=1).mean() == pytest.approx(accuracy, abs=0.07)


def test_features_made_once_serve_any_fold(model, labelled):
    examples, labels = labelled
    table, train = model.featurise(examples), np.arange(300)
    from_table = clone(model).fit(table[train], labels[train]).predict_proba(table[300:])
    assert from_table == pytest.approx(
        clone(model).fit(examples[:300], labels[train]).predict_proba(examples[300:]), abs=1e-4
    )


def test_a_stored_model_holds_no_pickle_and_predicts_the_same(model, labelled):
    data = model.to_bytes()
    loaded = PaperModel.from_bytes(data)
    assert np.array_equal(loaded.predict_proba(labelled[0]), model.predict_proba(labelled[0]))
    assert loaded.get_params() == model.get_params()
    with zipfile.ZipFile(BytesIO(data)) as archive:
        assert all(np.load(archive.open(name), allow_pickle=False).size for name in archive.namelist())


@pytest.mark.parametrize("labels", [[0], [1, 1, 1], [0, 0, 2], [0, 1, 1], [0, 1, 2]])
def test_a_fold_with_a_missing_or_lone_class_still_gives_probabilities(labels, labelled):
    probabilities = PaperModel().fit(labelled[0][: len(labels)], labels).predict_proba(labelled[0][:20])
    assert (probabilities > 0).all() and probabilities.sum(axis=1) == pytest.approx(1)


def test_no_examples_give_no_rows(model):
    assert model.predict_proba([]).shape == (0, 3)


def test_misuse_is_named(labelled):
    with pytest.raises(NotFittedError):
        PaperModel().predict(labelled[0][:1])
    with pytest.raises(ValueError, match="0, 1 or 2"):
        PaperModel().fit(labelled[0][:2], ["positive", "negative"])
