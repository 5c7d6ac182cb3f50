"""Someone else's classifier of text pairs. Only weights are read: no pickle, and none of its own code."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from classify.jiang.examples import Example
from classify.networks import pytorch
from classify.networks.hub import NetworkError, config_of, digest, fetch, reported_as
from classify.networks.sessions import Session, batches, threads
from classify.networks.windows import around, farthest_apart

WEIGHTS = ("onnx/model.onnx", "model.onnx", "model.safetensors")
# Of the text, and of the target or the sentence about it.
MOST_PIECES, SECOND_PIECES = 256, 40
SPECIAL_PIECES = 8


@lru_cache(maxsize=1)
def load(source: str) -> Network:
    return Network(source)


class Network:
    def __init__(self, source: str) -> None:
        from tokenizers import Tokenizer

        config, weights = config_of(source), fetch(source, *WEIGHTS)
        self._source, self.digest = source, digest(weights)
        self._session: Session | TorchSession
        with reported_as(f"{source} is not a text classifier that runs without code of its own"):
            room = min(config.get("max_position_embeddings", MOST_PIECES), MOST_PIECES)
            self._room = room - SECOND_PIECES - SPECIAL_PIECES
            if weights.suffix == ".onnx":
                self._tokenizer = Tokenizer.from_file(str(fetch(source, "tokenizer.json")))
                self._session = Session(str(weights))
            else:
                self._session = TorchSession(source, weights)
                self._tokenizer = self._session.tokenizer
            self._tokenizer.no_padding()
            self._tokenizer.no_truncation()
            self._tokenizer.encode_special_tokens = True  # Or a tweet that says “</s>” would end itself.
            self._placeholder = self._tokenizer.encode("a", add_special_tokens=False)
            self._placeholder.truncate(1)

    def logits(self, pairs: Sequence[tuple[Example, str]], classes: int) -> np.ndarray:
        """A row for each example's text, followed by a second text."""
        ids, types = [], []
        for example, second in pairs:
            (following := self._tokenizer.encode(second, add_special_tokens=False)).truncate(SECOND_PIECES)
            # The passages go in as pieces, since cut text can come to more pieces than it was.
            framed, text = self._tokenizer.post_process(self._placeholder, following), self._around_target(example)
            at = framed.special_tokens_mask.index(0)
            ids.append(framed.ids[:at] + text + framed.ids[at + 1 :])
            types.append(framed.type_ids[:at] + [framed.type_ids[at]] * len(text) + framed.type_ids[at + 1 :])
        found = np.empty((len(pairs), classes), np.float32)
        with reported_as(f"{self._source} does not give one score for each of {classes} classes"):
            for row, scores in self._session.outputs(ids, types):
                found[row] = scores.reshape(classes)
        return found

    def _around_target(self, example: Example) -> list[int]:
        pieces = self._tokenizer.encode(example.parse.text, add_special_tokens=False)
        ids, ends = pieces.ids, [end for _, end in pieces.offsets]
        starts = sorted(start for start, _ in example.spans)
        anchors = [bisect_right(ends, starts[each]) for each in farthest_apart(starts)]
        return [ids[place] for place in around(anchors, len(ids), self._room)]


class TorchSession:
    """Any architecture that `transformers` itself knows, on a GPU if there is one."""

    def __init__(self, source: str, weights: Path) -> None:
        if missing := pytorch.what_is_missing():
            raise NetworkError(f"{source} has no ONNX weights. {missing}")
        import torch
        from transformers import AutoModelForSequenceClassification, AutoTokenizer, logging

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        torch.set_num_threads(threads())
        model, loading = AutoModelForSequenceClassification.from_pretrained(
            weights.parent, trust_remote_code=False, use_safetensors=True, dtype=torch.float32, output_loading_info=True
        )
        if loading["missing_keys"]:  # They would be filled at random.
            raise NetworkError(f"{source} is not a trained classifier: it lacks {min(loading['missing_keys'])}.")
        self._model = model.to("cuda" if torch.cuda.is_available() else "cpu").eval()
        reader: Any = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        self.tokenizer, self._inputs = reader.backend_tokenizer, reader.model_input_names

    def outputs(self, texts: Sequence[Sequence[int]], types: Sequence[Sequence[int]]) -> Iterator[tuple[int, Any]]:
        import torch

        for places, known in batches(texts, types, self._model.config.pad_token_id or 0):
            given = {name: torch.from_numpy(known[name]).to(self._model.device) for name in self._inputs}
            with torch.inference_mode():
                logits = self._model(**given).logits.cpu().numpy()
            yield from zip(places, logits, strict=True)
