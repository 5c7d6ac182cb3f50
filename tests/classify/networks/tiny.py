"""Networks small enough to build in a test."""

import json

import numpy as np
from onnx import TensorProto, helper, numpy_helper, save
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from annotate.mentions import MentionFinder
from classify.jiang.examples import Example
from classify.linguistics.parser import parse

GOOD, BAD = ["wonderful", "adore", "superb"], ["dreadful", "detest", "awful"]
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "a", ".", "zorp", "blix", "is", "positive", "negative", *GOOD, *BAD]
WIDTH, POSITIONS = 32, 128
BERT = {
    "model_type": "bert",
    "hidden_act": "gelu",
    "hidden_size": WIDTH,
    "intermediate_size": WIDTH,
    "num_attention_heads": 2,
    "num_hidden_layers": 2,
    "layer_norm_eps": 1e-12,
    "max_position_embeddings": POSITIONS,
    "type_vocab_size": 2,
    "vocab_size": len(WORDS),
}


def example(text, target="Zorp"):
    return Example(parse([text])[0], target, MentionFinder([target]).find(text))


def folder_with(folder, config):
    folder.mkdir(exist_ok=True)
    tokenizer = Tokenizer(models.WordPiece({word: place for place, word in enumerate(WORDS)}, unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    tokenizer.add_special_tokens(WORDS[:4])
    tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "config.json").write_text(json.dumps(config))
    return str(folder)


def bert_weights(seed=0):
    rng = np.random.default_rng(seed)
    tables = {"word": len(WORDS), "position": POSITIONS, "token_type": 2}
    weights = {f"embeddings.{name}_embeddings.weight": rng.normal(size=(rows, WIDTH)) for name, rows in tables.items()}
    norms = ["embeddings"]
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        norms += [f"{layer}.attention.output", f"{layer}.output"]
        attention = [f"attention.self.{part}" for part in ("query", "key", "value")]
        for name in (*attention, "attention.output.dense", "intermediate.dense", "output.dense"):
            weights[f"{layer}.{name}.weight"] = rng.normal(0, 0.2, (WIDTH, WIDTH))
            weights[f"{layer}.{name}.bias"] = rng.normal(0, 0.1, WIDTH)
    for name in norms:
        weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"] = rng.normal([[1], [0]], 0.1, (2, WIDTH))
    return {name: values.astype(np.float32) for name, values in weights.items()}


def encoder_in(folder, seed=0):
    """A BERT with random weights."""
    source = folder_with(folder, BERT)
    save_file(bert_weights(seed), folder / "model.safetensors")
    return source


def checkpoint_in(folder, names, votes, biases, product=False):
    """A classifier that sums each word's `votes`. With `product`, its outputs are -xy and xy of the two sums."""
    config = {"id2label": dict(enumerate(names))} if names else {"num_labels": len(biases)}
    source = folder_with(folder, config | {"max_position_embeddings": POSITIONS})
    table = np.array([votes.get(word, [0] * len(biases)) for word in WORDS], np.float32)
    constants = {"table": table, "pieces": np.array([1]), "biases": np.float32(biases)}
    nodes = [
        helper.make_node("Gather", ["table", "input_ids"], ["votes"]),
        helper.make_node("ReduceSum", ["votes", "pieces"], ["sums"], keepdims=0),
    ]
    if product:
        constants["sides"] = np.float32([-1, 1])
        nodes.append(helper.make_node("ReduceProd", ["sums"], ["agreement"], axes=[1]))
        nodes.append(helper.make_node("Mul", ["agreement", "sides"], ["signed"]))
    nodes.append(helper.make_node("Add", [nodes[-1].output[0], "biases"], ["logits"]))
    graph = helper.make_graph(
        nodes,
        "votes",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["text", "piece"])],
        [helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["text", len(biases)])],
        [numpy_helper.from_array(values, name) for name, values in constants.items()],
    )
    save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9), folder / "model.onnx")
    return source


def sentiment_checkpoint_in(folder, names=("Positive", "NEG", "neutral")):
    """Its classes are ordered positive, negative, neutral."""
    return checkpoint_in(folder, names, dict.fromkeys(GOOD, (4, 0, 0)) | dict.fromkeys(BAD, (0, 4, 0)), [0, 0, 2])
