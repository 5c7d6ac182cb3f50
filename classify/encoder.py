"""A small frozen transformer on ONNX Runtime, which gives each word a vector that depends on its context."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path

import numpy as np

from classify.networks.hub import NetworkError, config_of, digest, fetch, located, reported_as
from classify.networks.sessions import Session

SETTING = "TOWARDS_ENCODER"
DEFAULT = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WEIGHTS, NETWORKS, VOCABULARY = "model.safetensors", ("onnx/model.onnx", "model.onnx"), "tokenizer.json"
# Attention costs the square of a passage's length, so a long text is read in passages.
PASSAGE_PIECES = 120
WORD_PIECES = 8
# Shows which states dwarf the others. They are the same few whatever the text.
SAMPLE = "Honestly, the new phone looked great in the shop, but its battery died twice today and nobody will help me!"
END_OF_LAYER = re.compile(r"/layer\.(\d+)/(?:output/LayerNorm|output_layer_norm)/")


def chosen(default: str = "") -> str:
    """A name on the Hugging Face Hub, or a folder."""
    return located(os.environ.get(SETTING, "")) or default or DEFAULT


@lru_cache(maxsize=3)
def load(source: str, depth: float = 1.0, in_8_bits: bool = False) -> Encoder:
    """`depth` is the share of the layers to run. Only a BERT or a RoBERTa can be run in 8 bits, which is faster."""
    try:
        return Encoder(source, depth, in_8_bits)
    except NetworkError as error:
        raise NetworkError(f"{error} Check the network, or set {SETTING} to a folder with an encoder.") from error


class Encoder:
    def __init__(self, source: str, depth: float, in_8_bits: bool) -> None:
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer

        from classify.networks import bert

        config = config_of(source)
        weights = fetch(source, WEIGHTS, *NETWORKS) if bert.can_build(config) else fetch(source, *NETWORKS)
        self.digest = digest(weights)
        with reported_as(f"{source} does not hold a text encoder that runs"):
            self._tokenizer = Tokenizer.from_file(str(fetch(source, VOCABULARY)))
            self._tokenizer.no_padding()
            self._tokenizer.no_truncation()
            [letter], framed = self._pieces(["a"]), self._tokenizer.encode(" a").ids
            opening = framed.index(letter[0])
            self._before, self._after = framed[:opening], framed[opening + len(letter) :]
            divisors = {}
            if weights.name == WEIGHTS:
                layers, arrays = max(round(config["num_hidden_layers"] * depth), 1), load_file(weights)
                # Looking takes a moment, and the BERTs that were tried have no such states in their lower layers.
                if in_8_bits and config["model_type"] != "bert":
                    divisors = bert.evening_divisors(config, arrays, layers, [self._tokenizer.encode(SAMPLE).ids])
                network = bert.network(config, arrays, layers, None, in_8_bits, divisors).SerializeToString()
            else:
                network = _lower_layers(weights, depth)
            self._session, self.is_evened = Session(network), bool(divisors)
            self.width: int = next(self._session.outputs([framed]))[1].shape[1]

    def word_vectors(self, texts: Sequence[Sequence[str]]) -> np.ndarray:
        """One row for each word of each text, in order: the mean over the word's pieces."""
        distinct = list(dict.fromkeys(chain.from_iterable(texts)))
        pieces_of = dict(zip(distinct, self._pieces(distinct), strict=True))
        passages, rows = [], 0
        for words in texts:
            for passage in _passages([pieces_of[word] for word in words]):
                passages.append((rows, passage, [*self._before, *chain.from_iterable(passage), *self._after]))
                rows += len(passage)
        vectors = np.empty((rows, self.width), np.float32)
        for place, states in self._session.outputs([ids for *_, ids in passages]):
            row, passage, _ = passages[place]
            lengths = np.array([len(pieces) for pieces in passage])
            inside = states[len(self._before) :][: lengths.sum()]
            vectors[row : row + len(passage)] = np.add.reduceat(inside, lengths.cumsum() - lengths) / lengths[:, None]
        return vectors

    def _pieces(self, words: list[str]) -> list[list[int]]:
        """A word that the tokenizer drops whole, such as a lone accent, reads as a full stop."""
        spaced = [f" {word}" for word in (*words, ".")]
        *encoded, stop = self._tokenizer.encode_batch_fast(spaced, add_special_tokens=False)
        return [encoding.ids[:WORD_PIECES] or stop.ids for encoding in encoded]


def _lower_layers(network: Path, depth: float) -> bytes:
    """The network with its top cut off. One whose layers are not named as Hugging Face exports them stays whole."""
    import onnx

    model = onnx.load(network)
    nodes = model.graph.node
    ends = {found[1]: place for place, node in enumerate(nodes) if (found := END_OF_LAYER.search(node.name))}
    if 0 < (layers := round(len(ends) * depth)) < len(ends):
        del nodes[sorted(ends.values())[layers - 1] + 1 :]
        del model.graph.output[1:]
        model.graph.output[0].name = nodes[-1].output[0]
    return bytes(model.SerializeToString())


def _passages(words: list[list[int]]) -> Iterator[list[list[int]]]:
    start = length = 0
    for index, pieces in enumerate(words):
        if length + len(pieces) > PASSAGE_PIECES:
            yield words[start:index]
            start, length = index, 0
        length += len(pieces)
    if words:
        yield words[start:]
