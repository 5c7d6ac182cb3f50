import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import save_file
from scipy.special import softmax

from classify import encoder
from classify.evaluation.calibration import calibration
from classify.networks import bert
from classify.networks.attribution import by_removal
from classify.networks.hub import NetworkError
from classify.networks.scaling import fit_scaling
from classify.networks.sessions import Session
from classify.networks.windows import around, window
from tests.classify.networks import tiny
from tests.needs import lacking

TEXTS = [[2, 6, 8, 11, 3], [2, 7, 3], [2, 6, 8, 14, 5, 7, 8, 12, 3]]


def states(network, texts=TEXTS):
    found = dict(Session(network.SerializeToString()).outputs(texts))
    return np.vstack([found[place][: len(text)] for place, text in enumerate(texts)])


@pytest.mark.parametrize("kind", ["bert", "roberta"])
def test_a_built_network_computes_what_transformers_does(kind):
    try:
        import torch
        from transformers import AutoConfig, AutoModel
    except ImportError:
        lacking("PyTorch")
    config, weights = tiny.BERT | {"model_type": kind}, tiny.bert_weights()
    theirs = AutoModel.from_config(AutoConfig.for_model(**config), add_pooling_layer=False).eval()
    theirs.load_state_dict({name: torch.from_numpy(values) for name, values in weights.items()})
    expected = np.vstack([theirs(torch.tensor([text])).last_hidden_state[0].detach() for text in TEXTS])
    assert states(bert.network(config, weights, 2, in_8_bits=False)) == pytest.approx(expected, abs=0.01)
    assert np.linalg.norm(states(bert.network(config, weights, 2)) - expected) < 0.05 * np.linalg.norm(expected)


def test_a_state_that_dwarfs_the_others_does_not_blur_them_in_8_bits(tmp_path):
    weights = tiny.bert_weights()
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        weights[f"{layer}.attention.output.LayerNorm.bias"][0] += 150
        weights[f"{layer}.intermediate.dense.weight"][:, 0] = 0
        weights[f"{layer}.output.dense.bias"][0] -= 150
    source = tiny.folder_with(tmp_path, tiny.BERT | {"model_type": "roberta"})
    save_file(weights, tmp_path / "model.safetensors")
    exact, rounded = (encoder.load(source, 1, in_8_bits).word_vectors([tiny.WORDS[4:]]) for in_8_bits in (False, True))
    assert np.linalg.norm(rounded - exact) < 0.1 * np.linalg.norm(exact)


def test_in_8_bits_a_text_does_not_depend_on_its_batch():
    network = bert.network(tiny.BERT, tiny.bert_weights(), 2)
    assert states(network) == pytest.approx(np.vstack([states(network, [text]) for text in TEXTS]), abs=1e-4)


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("config.json", None, "has no config.json"),
        ("config.json", b"[1", "config.json of .* cannot be read"),
        ("model.safetensors", None, "has no model.safetensors"),
        ("model.safetensors", b"x", "does not hold a text encoder that runs"),
        ("tokenizer.json", b"{}", "does not hold a text encoder that runs"),
    ],
)
def test_a_broken_encoder_is_named_with_its_fault(tmp_path, name, content, said):
    source = tiny.encoder_in(tmp_path)
    (tmp_path / name).write_bytes(content) if content else (tmp_path / name).unlink()
    with pytest.raises(NetworkError, match=said):
        encoder.load(source)


@given(st.integers(1, 300), st.integers(12, 80), st.data())
def test_a_window_is_as_long_as_it_may_be_and_holds_the_words_beside_each_mention(length, limit, data):
    anchors = sorted(data.draw(st.sets(st.integers(0, length - 1), max_size=4)))
    kept = around(anchors, length, limit)
    assert len(kept) == min(length, limit) and kept == [place for place in range(length) if place in kept]
    beside = {anchor + step for anchor in anchors or (0, length - 1) for step in (-1, 0, 1)}
    assert beside & set(range(length)) <= set(kept)


def test_a_crowd_of_mentions_leaves_room_for_a_lone_one():
    text = tiny.example("Zorp a a " * 100 + "a " * 300 + "awful Zorp superb" + " a" * 100)
    assert {"awful", "superb"} <= {text.parse.words[token] for token in window(text, 40)[0]}


def test_leaving_a_word_out_does_not_change_which_passages_are_read():
    def by_two_words(examples):
        read = [{each.parse.words[token] for token in window(each, 80)[0]} for each in examples]
        return np.array([[0.1 + 0.1 * ("superb" in words), 0.5, 0.1 + 0.2 * ("awful" in words)] for words in read])

    filler = " ".join(f"w{number}" for number in range(40))
    text = " ".join(f"Zorp {word} {filler}" for word in ("is", "a", "superb", "awful", "a", "a"))
    weights = by_removal(by_two_words, tiny.example(text)).polarity.weights
    assert weights and {name for name, _ in weights} <= {"word:superb", "word:awful"}


def test_scaling_calibrates_scores_that_are_too_sure_and_lopsided():
    rng = np.random.default_rng(0)
    logits = rng.normal(size=(5000, 3))
    y, scores = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1), 4 * logits + [3, 0, 0]
    matrix, shifts = fit_scaling(scores, y)
    assert calibration(y, softmax(scores, axis=1))["error"] > 0.2
    assert calibration(y, softmax(scores @ matrix + shifts, axis=1))["error"] < 0.03


def test_removal_credits_the_word_that_moves_the_answer_and_adds_up():
    def predict_proba(examples):
        assert all(each.parse.text[slice(*each.spans[0])] == "Zorp" for each in examples)
        return softmax([[0, 1, 3 * ("awful" in each.parse.words)] for each in examples], axis=1)

    evidence = by_removal(predict_proba, tiny.example("Well, awful Zorp is just awful."))
    assert evidence.polarity.weights == [("word:awful", pytest.approx(-3))]
    assert evidence.polarity.bias == pytest.approx(0) and evidence.nodes[0][:2] == (12, 16)
