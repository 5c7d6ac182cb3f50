"""A small frozen transformer on ONNX Runtime, which gives each word a vector that depends on its context."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np

from jobs.errors import UserError

SETTING = "TOWARDS_ENCODER"
DEFAULT = "Xenova/all-MiniLM-L6-v2"
NETWORK, VOCABULARY = "onnx/model.onnx", "tokenizer.json"
# Attention costs the square of a passage's length, so a long text is read in passages.
PASSAGE_PIECES = 120
WORD_PIECES = 8
BATCH_PIECES = 1024
END_OF_LAYER = re.compile(r"/layer\.(\d+)/(?:output/LayerNorm|output_layer_norm)/")


class EncoderError(UserError):
    """The encoder cannot be had. The message says what to do."""


def chosen() -> str:
    """A name on the Hugging Face Hub, or a folder."""
    return os.environ.get(SETTING) or DEFAULT


@cache
def load(source: str, depth: float = 1.0) -> "Encoder":
    """`depth` is the share of the layers to run."""
    return Encoder(_fetch(source, NETWORK), _fetch(source, VOCABULARY), depth)


def _fetch(source: str, name: str) -> Path:
    if Path(source).is_dir():
        if not Path(source, name).is_file():
            raise EncoderError(f"The encoder's folder {source} has no {name}.")
        return Path(source, name)
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        # A model's weights fit one revision of its encoder, so a copy that is here is never updated.
        cached = try_to_load_from_cache(source, name)
        return Path(cached if isinstance(cached, str) else hf_hub_download(source, name))
    except Exception as error:  # the Hub's errors and its HTTP client's share no base class
        raise EncoderError(
            f"Could not download {name} of the encoder {source} from the Hugging Face Hub ({type(error).__name__}). "
            f"Check the network, or set {SETTING} to a folder that holds {NETWORK} and {VOCABULARY}."
        ) from error


class Encoder:
    def __init__(self, network: Path, vocabulary: Path, depth: float) -> None:
        import onnxruntime
        from joblib import cpu_count
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS") or cpu_count())
        # Idle threads would otherwise spin on the cores that the parser and the web server need.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.log_severity_level = 3
        try:
            lower = _lower_layers(network, depth)
            self._session = onnxruntime.InferenceSession(lower, options, providers=["CPUExecutionProvider"])
            self._tokenizer = Tokenizer.from_file(str(vocabulary)).compile()
            [letter], framed = self._pieces(["a"]), self._tokenizer.encode(" a", padding=None).ids
            opening = framed.index(letter[0])
            self._before, self._after = framed[:opening], framed[opening + len(letter) :]
            self.width: int = self._run([framed]).shape[2]
        except Exception as error:  # neither library has an error class of its own to catch
            cause = str(error).partition("\n")[0]
            raise EncoderError(f"{network.parent.parent} does not hold a text encoder that runs: {cause}") from error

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
        passages.sort(key=lambda passage: len(passage[2]))
        while passages:
            size = BATCH_PIECES // len(passages[-1][2])
            batch, passages[-size:] = passages[-size:], []
            for (row, passage, _), states in zip(batch, self._run([ids for *_, ids in batch]), strict=True):
                lengths = np.array([len(pieces) for pieces in passage])
                inside = states[len(self._before) :][: lengths.sum()]
                vectors[row : row + len(passage)] = (
                    np.add.reduceat(inside, lengths.cumsum() - lengths) / lengths[:, None]
                )
        return vectors

    def _pieces(self, words: list[str]) -> list[list[int]]:
        """A word that the tokenizer drops whole, such as a lone accent, reads as a full stop."""
        spaced = [f" {word}" for word in (*words, ".")]
        *encoded, stop = self._tokenizer.encode_batch(spaced, add_special_tokens=False, padding=None, truncation=None)
        return [encoding.ids[:WORD_PIECES] or stop.ids for encoding in encoded]

    def _run(self, batch: list[list[int]]) -> np.ndarray:
        ids = np.zeros((len(batch), max(map(len, batch))), np.int64)
        mask = np.zeros_like(ids)
        for row, pieces in enumerate(batch):
            ids[row, : len(pieces)], mask[row, : len(pieces)] = pieces, 1
        known = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        return self._session.run(None, {given.name: known[given.name] for given in self._session.get_inputs()})[0]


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
