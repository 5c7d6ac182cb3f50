import json
import shutil
import subprocess
import sys
from dataclasses import dataclass, replace
from itertools import permutations, product
from pathlib import Path

import numpy as np
import pytest
from onnx import ModelProto
from safetensors.numpy import load_file, save_file

from classify.networks.hub import NetworkError
from classify.tuned.estimator import TunedModel
from classify.tuned.marking import Marked
from jobs.errors import Interrupted
from tests.classify.networks.tiny import BAD, BERT, GOOD, example
from tests.processes import ROOT


@pytest.fixture(scope="module")
def labelled():
    """Each text comes twice, with opposite labels, so that only the marks tell its items apart."""
    texts = [
        (f"{first} {good} . a a . {second} {bad}{' a' * more}", first, second)
        for (first, second), good, bad, more in product(permutations(["Zorp", "Blix"]), GOOD, BAD, range(2))
    ]
    examples = [example(text, target) for text, *targets in texts for target in targets]
    return examples, np.tile([0, 2], len(texts)), np.arange(len(examples)) // 2


@dataclass
class Workshop:
    stop_at: int = -1
    checkpoint: bytes | None = None
    first: int | None = None
    last: tuple[int, int] = (0, 0)

    def report(self, done, total):
        self.first, self.last = done if self.first is None else self.first, (done, total)
        if done == self.stop_at:
            raise Interrupted

    def load(self):
        return self.checkpoint

    def save(self, checkpoint):
        self.checkpoint = checkpoint


def test_the_network_learns_from_the_marks_and_outlives_its_encoder(encoder, labelled):
    examples, y, _ = labelled
    model = TunedModel(encoder=encoder).fit(*labelled)
    assert (model.network_.scores(model.marker_(examples)).argmax(axis=1) == y).mean() > 0.9
    shutil.rmtree(encoder)
    loaded = TunedModel.from_bytes(model.to_bytes())
    probabilities = loaded.predict_proba(examples)
    assert (probabilities == model.predict_proba(examples)).all() and (loaded.predict(examples) == y).all()
    assert loaded.predict_proba(examples[:1])[0] == pytest.approx(probabilities[0], abs=1e-3)
    assert loaded.predict_proba([]).shape == (0, 3)

    network = ModelProto.FromString(model.network_.encoder)
    network.graph.initializer[0].external_data.add(key="location", value="weights.bin")
    model.network_ = replace(model.network_, encoder=network.SerializeToString())
    with pytest.raises(ValueError, match="not one that training writes"):
        TunedModel.from_bytes(model.to_bytes())


def test_a_restart_goes_on_from_the_last_round_to_the_same_model(encoder, labelled):
    with pytest.raises(Interrupted):
        TunedModel(encoder=encoder).fit(*labelled, stopped := Workshop(stop_at=10))
    resumed = TunedModel(encoder=encoder).fit(*labelled, again := Workshop(checkpoint=stopped.checkpoint))
    whole = TunedModel(encoder=encoder).fit(*labelled)
    assert again.first == 8 and resumed.network_.encoder == whole.network_.encoder
    assert (resumed.predict_proba(labelled[0]) == whole.predict_proba(labelled[0])).all()


def test_both_hold_on_a_simulated_gpu(encoder):
    chosen = "learns_from_the_marks or a_restart_goes_on"
    command = [sys.executable, "-m", "pytest", "-p", "tests.classify.tuned.accelerator", __file__, "-k", chosen]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert " 2 passed" in output and "_fused_adamw_" in output, output


def test_it_stops_early_and_keeps_the_best_round(encoder, labelled, monkeypatch):
    from classify.tuned.tuning import Tuning

    heads, losses = [], iter([0.9, 0.5, 0.6, 0.7])
    monkeypatch.setattr(Tuning, "_loss", lambda self, *_: heads.append(self.average.weights.tolist()) or next(losses))
    model = TunedModel(encoder=encoder).fit(*labelled, workshop := Workshop())
    assert workshop.last == (13, 20) and model.network_.weights.tolist() == heads[1] != heads[3]


@pytest.mark.parametrize(("family", "outlier"), [("bert", 0), ("roberta", 0), ("roberta", 150)])
def test_onnx_runtime_agrees_with_pytorch(encoder, family, outlier):
    import torch
    from transformers import AutoConfig, AutoModel

    from classify.tuned.network import Encoder, Top, array

    torch.manual_seed(0)
    deep = BERT | {"model_type": family, "num_hidden_layers": 8, "initializer_range": 0.1}
    AutoModel.from_config(AutoConfig.for_model(**deep)).save_pretrained(encoder)
    top = Top(loaded := Encoder(encoder)).eval().requires_grad_(False)
    assert (loaded.frozen, len(top.layers), loaded.layers) == (1, 6, 7)
    for weight in top.parameters():
        weight += 0.1 * torch.randn_like(weight)
    top.mark *= 10
    # One input of each feed-forward layer dwarfs the others, and is then taken out again.
    for layer in top.layers if outlier else ():
        layer.attention.output.LayerNorm.bias[0] += outlier
        layer.intermediate.dense.weight[:, 0] = 0
        layer.output.dense.bias[0] -= outlier
    texts = [Marked([2, *range(n, 17), 3], [0, 1, n % 2, *[0] * (16 - n)]) for n in range(4, 16)]
    expected = array(top(top.padded(loaded.frozen_states(texts, lambda: None), texts)))
    assert abs(loaded.served(top, texts).scores(texts) - expected).max() < np.ptp(expected, axis=0).max() / 5


def test_the_adversary_makes_each_text_harder(encoder):
    import torch

    from classify.tuned.network import Encoder
    from classify.tuned.tuning import Tuning

    torch.manual_seed(0)
    tuning, labels = Tuning(loaded := Encoder(encoder), 1, 0, None), torch.arange(12) % 3
    (top := tuning.top.eval()).weights.data.normal_(0, 0.1)
    texts = [Marked([2, *range(n, 17), 3], [0, 1, *[0] * (17 - n)]) for n in range(4, 16)]
    given = top.padded(loaded.frozen_states(texts, lambda: None), texts)
    before, after = (top(each).softmax(1)[range(12), labels] for each in (given, tuning._made_harder(given, labels)))
    assert (after < before).all()


def test_an_encoder_that_cannot_be_tuned_is_refused_with_the_cause(encoder, labelled):
    def refused(cause):
        with pytest.raises(NetworkError, match=cause):
            TunedModel(encoder=encoder).fit(*labelled)

    Path(encoder, "tokenizer.json").write_text("{")
    refused("tokenizer .* cannot be read")
    weights = load_file(path := Path(encoder, "model.safetensors"))
    del weights["encoder.layer.1.output.dense.bias"]
    save_file(weights, path)
    refused("lack encoder.layer.1.output.dense.bias")
    path.write_bytes(b"damaged")
    refused("does not hold a text encoder that loads")
    path.unlink()
    refused("has no model.safetensors")
    Path(encoder, "config.json").write_text(json.dumps(BERT | {"model_type": "gpt2"}))
    refused("not of the BERT, RoBERTa or XLM-RoBERTa family")
