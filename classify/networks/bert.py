"""Build the ONNX network of a BERT or RoBERTa from its weights, with no PyTorch.

In 8 bits each piece is scaled on its own, so that a text's result does not depend on its batch.
"""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from classify.networks.sessions import Session

# Each architecture, and the number of its first position.
FIRST_POSITION = {"bert": 0, "roberta": 2, "xlm-roberta": 2, "camembert": 2}
WORDS = "embeddings.word_embeddings.weight"
FUSED = "com.microsoft"
# One bit is spared, or sums overflow on processors without VNNI.
LARGEST_WEIGHT, LARGEST_INPUT = 63, 127
STEP, ZERO = np.float32(1 / LARGEST_INPUT), np.uint8(LARGEST_INPUT + 1)
# An input that is so many times the others' size, as a few are in RoBERTa, leaves those only two or three bits.
DWARFING = 25


def can_build(config: Mapping[str, Any]) -> bool:
    is_usual = config.get("hidden_act") == "gelu" and config.get("position_embedding_type", "absolute") == "absolute"
    return is_usual and config.get("model_type") in FIRST_POSITION


def network(
    config: Mapping[str, Any],
    weights: Mapping[str, np.ndarray],
    layers: int,
    mark: tuple[int, np.ndarray] | None = None,
    in_8_bits: bool = True,
    divisors: Mapping[str, np.ndarray] | None = None,
) -> ModelProto:
    """From `input_ids` and `attention_mask` to each piece's state after so many layers. Names are Hugging Face's.

    `mark` is a layer's number, and a vector that is added before it to the pieces whose `token_type_ids` are 1.
    `divisors` come from `evening_divisors`.
    """
    graph = _Graph(config, weights, in_8_bits, divisors or {})
    return graph.model(graph.states(layers, mark))


def evening_divisors(
    config: Mapping[str, Any], weights: Mapping[str, np.ndarray], layers: int, texts: Sequence[Sequence[int]]
) -> dict[str, np.ndarray]:
    """What to divide a linear layer's inputs by before rounding, for each layer where some dwarf the others.

    Inputs and weights then share the unevenness, as in SmoothQuant (Xiao et al., 2023).
    """
    used = np.unique(np.concatenate(texts))  # The whole vocabulary can take seconds to load.
    few = {name: weight[used] if name.endswith(WORDS) else weight for name, weight in weights.items()}
    graph, texts = _Graph(config, few, False, {}), [used.searchsorted(text).tolist() for text in texts]
    graph.states(layers, None)
    session = Session(graph.model(graph.node("Concat", *graph.read.values(), axis=2)).SerializeToString())
    inputs = np.concatenate([padded[: len(texts[place])] for place, padded in session.outputs(texts)])
    sizes = np.sqrt(np.square(inputs).mean(axis=0)).reshape(len(graph.read), -1)
    relative = zip(graph.read, sizes / np.median(sizes, axis=1, keepdims=True), strict=True)
    return {name: np.sqrt(np.maximum(times, 1)) for name, times in relative if times.max() > DWARFING}


class _Graph:
    def __init__(
        self,
        config: Mapping[str, Any],
        weights: Mapping[str, np.ndarray],
        in_8_bits: bool,
        divisors: Mapping[str, np.ndarray],
    ) -> None:
        self._config, self._weights, self._in_8_bits, self._divisors = config, weights, in_8_bits, divisors
        self.read: dict[str, str] = {}  # The states between the sublayers, by the first linear layer to read each.
        self._inputs = ["input_ids", "attention_mask"]
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._epsilon, self._names = config["layer_norm_eps"], map(str, count())
        self._prefix = next(name for name in weights if name.endswith(WORDS)).removesuffix(WORDS)
        self._quantised: dict[str, tuple[str, str, np.ndarray]] = {}

    def states(self, layers: int, mark: tuple[int, np.ndarray] | None) -> str:
        states = self.embeddings(FIRST_POSITION[self._config["model_type"]])
        mask, heads = self.node("Cast", "attention_mask", to=TensorProto.INT32), self._config["num_attention_heads"]
        for number in range(layers):
            layer = f"encoder.layer.{number}"
            if mark and number == mark[0]:
                self._inputs.append("token_type_ids")
                added = self.node("Gather", np.stack([np.zeros_like(mark[1]), mark[1]]), "token_type_ids")
                states = self.node("Add", states, added)
            self.read[f"{layer}.attention.self.query"] = states
            parts = [self.dense(states, f"{layer}.attention.self.{part}") for part in ("query", "key", "value")]
            attended = self.node("MultiHeadAttention", *parts, "", mask, domain=FUSED, num_heads=heads)
            states = self.residual(attended, states, f"{layer}.attention.output")
            self.read[f"{layer}.intermediate.dense"] = states
            inner = self.node("Gelu", self.dense(states, f"{layer}.intermediate.dense"), domain=FUSED)
            states = self.residual(inner, states, f"{layer}.output")
        return states

    def model(self, states: str) -> ModelProto:
        shape = ["text", "piece"]
        inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, shape) for name in self._inputs]
        output = helper.make_tensor_value_info(states, TensorProto.FLOAT, [*shape, "width"])
        return helper.make_model(
            helper.make_graph(self._nodes, "encoder", inputs, [output], self._constants),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
            ir_version=9,
        )

    def node(self, operation: str, *inputs: str | np.ndarray | np.generic, **attributes: Any) -> str:
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        self._nodes.append(helper.make_node(operation, names, [output := next(self._names)], **attributes))
        return output

    def embeddings(self, first_position: int) -> str:
        words = self.node("Gather", self._weight(WORDS).astype(np.float16), "input_ids")
        places = self._weight("embeddings.position_embeddings.weight")[first_position:]
        places = places + self._weight("embeddings.token_type_embeddings.weight")[0]
        used = self.node("Slice", places, np.array([0]), self.node("Shape", "input_ids", start=1))
        total = self.node("Add", self.node("Cast", words, to=TensorProto.FLOAT), used)
        return self.node("LayerNormalization", total, *self._norm("embeddings"), epsilon=self._epsilon)

    def dense(self, states: str, name: str) -> str:
        matrix = self._weight(f"{name}.weight").T
        product = (
            self._rounded_product(states, matrix, name) if self._in_8_bits else self.node("MatMul", states, matrix)
        )
        return self.node("Add", product, self._weight(f"{name}.bias"))

    def _rounded(self, states: str, name: str) -> tuple[str, str, np.ndarray]:
        """The whole numbers, and what they were divided by: a number for each piece, and one for each input."""
        divisors = self._divisors.get(name, np.ones(1, np.float32))
        if name in self._divisors:
            states = self.node("Div", states, divisors)
        highest, lowest = (self.node(end, states, axes=[-1]) for end in ("ReduceMax", "ReduceMin"))
        largest = self.node("Max", highest, self.node("Neg", lowest))
        return self.node("QuantizeLinear", self.node("Div", states, largest), STEP, ZERO), largest, divisors

    def _rounded_product(self, states: str, matrix: np.ndarray, name: str) -> str:
        if states not in self._quantised:
            self._quantised[states] = self._rounded(states, name)
        whole, largest, divisors = self._quantised[states]
        matrix = matrix * divisors[:, None]
        scales = np.maximum(abs(matrix).max(axis=0), 1e-12) / LARGEST_WEIGHT
        rounded = np.rint(matrix / scales).astype(np.int8)
        product = self.node("MatMulIntegerToFloat", whole, rounded, STEP, scales, ZERO, domain=FUSED)
        return self.node("Mul", product, largest)

    def residual(self, inner: str, states: str, name: str) -> str:
        total = self.node("Add", self.dense(inner, f"{name}.dense"), states)
        return self.node("LayerNormalization", total, *self._norm(name), epsilon=self._epsilon)

    def _norm(self, name: str) -> list[np.ndarray]:
        is_old = f"{self._prefix}{name}.LayerNorm.gamma" in self._weights
        return [
            self._weight(f"{name}.LayerNorm.{part}") for part in (("gamma", "beta") if is_old else ("weight", "bias"))
        ]

    def _weight(self, name: str) -> np.ndarray:
        return np.asarray(self._weights[self._prefix + name], np.float32)

    def _constant(self, value: np.ndarray | np.generic) -> str:
        self._constants.append(numpy_helper.from_array(np.asarray(value), name := next(self._names)))
        return name
