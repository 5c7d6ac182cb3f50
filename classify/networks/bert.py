"""Build the ONNX network of a BERT or RoBERTa from its weights, with no PyTorch.

In 8 bits each piece is scaled on its own, so that a text's result does not depend on its batch.
"""

from collections.abc import Mapping
from itertools import count
from typing import Any

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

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
    sizes: Mapping[str, np.ndarray] | None = None,
) -> ModelProto:
    """From `input_ids` and `attention_mask` to each piece's state after so many layers. Names are Hugging Face's.

    `mark` is a layer's number, and a vector that is added before it to the pieces whose `token_type_ids` are 1.
    `sizes` has the usual size of each input of some linear layers, by their names.
    """
    graph = _Graph(weights, config["layer_norm_eps"], in_8_bits, sizes or {})
    states = graph.embeddings(FIRST_POSITION[config["model_type"]])
    mask = graph.node("Cast", "attention_mask", to=TensorProto.INT32)
    for number in range(layers):
        layer = f"encoder.layer.{number}"
        if mark and number == mark[0]:
            added = graph.node("Gather", np.stack([np.zeros_like(mark[1]), mark[1]]), "token_type_ids")
            states = graph.node("Add", states, added)
        parts = [graph.dense(states, f"{layer}.attention.self.{part}") for part in ("query", "key", "value")]
        heads = config["num_attention_heads"]
        attended = graph.node("MultiHeadAttention", *parts, "", mask, domain=FUSED, num_heads=heads)
        states = graph.residual(attended, states, f"{layer}.attention.output")
        inner = graph.node("Gelu", graph.dense(states, f"{layer}.intermediate.dense"), domain=FUSED)
        states = graph.residual(inner, states, f"{layer}.output")
    shape = ["text", "piece"]
    names = ["input_ids", "attention_mask", *(["token_type_ids"] if mark else [])]
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, shape) for name in names]
    output = helper.make_tensor_value_info(states, TensorProto.FLOAT, [*shape, config["hidden_size"]])
    return helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, [output], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
        ir_version=9,
    )


class _Graph:
    def __init__(
        self, weights: Mapping[str, np.ndarray], epsilon: float, in_8_bits: bool, sizes: Mapping[str, np.ndarray]
    ) -> None:
        self._in_8_bits, self._sizes = in_8_bits, sizes
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self._weights, self._epsilon, self._names = weights, epsilon, map(str, count())
        self._prefix = next(name for name in weights if name.endswith(WORDS)).removesuffix(WORDS)
        self._quantised: dict[str, tuple[str, str, np.ndarray]] = {}

    def node(self, operation: str, *inputs: str | np.ndarray | np.generic, **attributes: Any) -> str:
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        self.nodes.append(helper.make_node(operation, names, [output := next(self._names)], **attributes))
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

    def _rounded(self, states: str, sizes: np.ndarray | None) -> tuple[str, str, np.ndarray]:
        """The whole numbers, and what they were divided by: a number for each piece, and one for each input."""
        divisors = np.ones(1, np.float32)
        if sizes is not None and sizes.max() > DWARFING * np.median(sizes):
            # Inputs and weights share the unevenness, as in SmoothQuant (Xiao et al., 2023).
            divisors = np.sqrt(np.maximum(sizes / np.median(sizes), 1), dtype=np.float32)
            states = self.node("Div", states, divisors)
        highest, lowest = (self.node(end, states, axes=[-1]) for end in ("ReduceMax", "ReduceMin"))
        largest = self.node("Max", highest, self.node("Neg", lowest))
        return self.node("QuantizeLinear", self.node("Div", states, largest), STEP, ZERO), largest, divisors

    def _rounded_product(self, states: str, matrix: np.ndarray, name: str) -> str:
        if states not in self._quantised:
            self._quantised[states] = self._rounded(states, self._sizes.get(name))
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
        self.constants.append(numpy_helper.from_array(np.asarray(value), name := next(self._names)))
        return name
