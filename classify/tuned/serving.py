"""The tuned network as ONNX Runtime runs it, with no PyTorch."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from onnx import AttributeProto, ModelProto

from classify.networks.sessions import Session
from classify.tuned.marking import Marked


@dataclass(frozen=True)
class Served:
    encoder: bytes  # an ONNX network
    weights: np.ndarray
    biases: np.ndarray

    @cached_property
    def _session(self) -> Session:
        return Session(self.encoder)

    def scores(self, texts: Sequence[Marked]) -> np.ndarray:
        scores = np.empty((len(texts), len(self.biases)))
        for place, padded in self._session.outputs([text.ids for text in texts], [text.marks for text in texts]):
            is_marked = np.array(texts[place].marks, bool)
            states = padded[: len(is_marked)]
            scores[place] = np.concatenate([states.mean(axis=0), states[is_marked].mean(axis=0)]) @ self.weights
        return scores + self.biases


def self_contained(encoder: bytes) -> bytes:
    """A model may be uploaded, and a tensor in an ONNX network may name a file on this machine to be read."""
    network = ModelProto.FromString(encoder)
    graph, plain = network.graph, {AttributeProto.INT, AttributeProto.INTS, AttributeProto.FLOAT}
    hides_tensors = any(attribute.type not in plain for node in graph.node for attribute in node.attribute)
    is_outside = any(tensor.external_data for tensor in graph.initializer)
    if is_outside or hides_tensors or network.functions or graph.sparse_initializer:
        raise ValueError("The network is not one that training writes.")
    return encoder
