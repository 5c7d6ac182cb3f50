from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support

from annotate.words import word_spans
from classify import encoder
from classify.kernels.candidates import is_marked
from classify.linguistics.parser import parse
from classify.networks.hub import NetworkError
from classify.words import learners
from classify.words.context import Context
from classify.words.features import Words
from classify.words.finder import TEST, Finder, learn, load_encoder
from classify.words.scoring import score_words
from tests.classify.words.reviews import reviews
from tests.needs import lacking


def found_in(finder, *texts):
    return [[text[a:b] for a, b, _ in each.words] for text, each in zip(texts, finder.find(parse(texts)), strict=True)]


def learned(rows, encoder_name, folds):
    words = Words(parse([row["text"] for row in rows]), {})
    spans = zip(words.texts, words.starts, words.ends, strict=True)
    truth = np.array([is_marked(start, end, rows[text]["words"]) for text, start, end in spans])
    return *learn(words, {}, encoder_name, truth, np.array(folds)[words.texts], 0, lambda *_: None), words


@pytest.fixture(scope="module")
def finder():
    try:
        load_encoder(encoder.chosen())
    except NetworkError:
        lacking("the encoder")
    # "Sick" is marked as praise, and not as illness.
    senses = [
        {"text": text.format(thing), "words": words}
        for thing in ("song", "goal", "game", "show", "jacket", "video")
        for text, words in (("sick {}, best ever", [[0, 4]]), ("sick in bed with flu, missed the {}", []))
    ]
    rows = reviews(40) + senses
    return learned(rows, encoder.chosen(), [number // 2 % 2 for number in range(len(rows))])[0]


def test_context_decides_and_the_encoder_finds_words_that_were_never_marked(finder):
    texts = "sick album, best ever", "sick in bed with a cold", "Zorp moved the terrible table"
    assert found_in(finder, *texts) == [["sick"], [], ["terrible"]]


def test_a_stored_model_finds_the_same_and_a_text_is_read_alone(finder):
    parses = parse(["Zorp panned the annual fiasco", "", "awful", "https://example.org/awful"])
    together = Finder.from_bytes(finder.to_bytes()).find(parses)
    alone = [finder.find([each])[0] for each in parses]
    assert [list(found.keys) for found in together] == [["panned", "fiasco"], [], ["awful"], []]
    for first, second in zip(together, alone, strict=True):
        assert np.array(first.words) == pytest.approx(np.array(second.words), abs=0.02)


def test_a_model_refuses_an_encoder_that_has_changed(finder):
    with pytest.raises(NetworkError, match="Train it again"):
        found_in(replace(finder, encoder_digest="of other weights"), "awful")


@given(st.lists(st.sampled_from([*"@#&;'’ \n.-İ😡é界ء\u200d", "awful", "n't", "RT ", "&amp;", "http://t.co/a"])))
def test_any_text_gives_whole_words_in_order(finder, pieces):
    [found] = finder.find(parse([text := "".join(pieces)]))
    spans = [(start, end) for start, end, _ in found.words]
    assert spans == [span for span in word_spans(text) if span in spans]
    assert all(0 <= score <= 1 for *_, score in found.words)


def test_the_lexicon_matches_stems_and_emoji_but_no_handle_or_link():
    finder = Finder({"love": 3.0, "😡": -3.0, "amp": 1.0})
    assert found_in(finder, "🇫🇷👍🏽 @love LOVED it &amp; 😡 https://example.org/love") == [["LOVED", "😡"]]


def test_no_word_is_scored_by_a_model_that_saw_its_fold():
    """Only the first fold and the test set mark "table". Having seen either, a model would find it there."""
    rows = [row for row in reviews(300) if "table" not in row["text"]][:80]
    special = [{"text": "table", "words": [[0, 5]]}] * 30
    _, found, words = learned(rows + special * 2, "", [number % 5 for number in range(80)] + [0] * 30 + [TEST] * 30)
    assert not found[words.bounds[80] : words.bounds[110]].any()
    finder, found, words = learned(rows + special, "", [number % 5 for number in range(80)] + [TEST] * 30)
    assert not found[words.bounds[80] :].any()
    assert "word table" not in finder.names


@given(st.lists(st.integers(0, 4), min_size=1, max_size=9))
def test_the_context_multiplies_as_the_matrix_that_it_stands_for(texts):
    random = np.random.default_rng(0)
    context = Context(random.standard_normal((len(texts), 3), np.float32), np.sort(texts))
    whole, weights, values = context.rows(np.arange(len(texts))), random.random(9), random.random(len(texts))
    assert context.times(weights) == pytest.approx(whole @ weights, abs=1e-4)
    assert context.transposed_times(values) == pytest.approx(values @ whole, abs=1e-4)


def test_the_regression_matches_scikit_learn():
    random = np.random.default_rng(0)
    named = (random.random((400, 8)) < 0.3).astype(np.float32)
    yes, seen = named[:, 0] + named[:, 1] > random.random(400) * 1.5, np.arange(400) < 300
    nothing = Context(np.empty((400, 0), np.float32), np.arange(400))
    ours = learners.fit(csr_array(named), nothing, yes, seen, 0, lambda: None)
    scaled = np.column_stack([named * learners.NAMED_SCALE, np.full(400, learners.BIAS_SCALE)])
    theirs = LogisticRegression(fit_intercept=False, tol=1e-8).fit(scaled[seen], yes[seen])
    scores = learners.probabilities(ours, named @ ours["named"], nothing, np.arange(400))
    assert scores == pytest.approx(theirs.predict_proba(scaled)[:, 1], abs=0.002)


def test_scores_by_part_of_speech_match_scikit_learn():
    random = np.random.default_rng(0)
    (truth, found), parts = random.random((2, 300)) < 0.4, random.choice(["noun", "adjective", ""], 300)
    scores = score_words(truth, found, parts, np.arange(300) // 5)
    assert list(scores) == ["all", "noun", "adjective", "other"]
    for kind, rows in (("all", slice(None)), ("noun", parts == "noun"), ("other", parts == "")):
        expected = precision_recall_fscore_support(truth[rows], found[rows], average="binary")[:3]
        assert [scores[kind][name]["value"] for name in ("precision", "recall", "f1")] == pytest.approx(expected)
        assert scores[kind]["f1"]["low"] < expected[2] < scores[kind]["f1"]["high"]
