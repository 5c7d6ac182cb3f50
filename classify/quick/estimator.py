"""The `quick` model: a frozen encoder's pooled vectors and the paper's features, under one linear model."""

import io
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Self

import numpy as np
import orjson
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from annotate.labels import SENTIMENTS
from classify import encoder as encoders
from classify.jiang.estimator import PaperModel
from classify.jiang.evidence import Evidence
from classify.jiang.examples import Example, encodings
from classify.jiang.extended_targets import Terms
from classify.linguistics.lexicons import Lexicon
from classify.networks.attribution import by_removal
from classify.networks.hub import NetworkError
from classify.networks.scaling import evening_out
from classify.quick import reading
from classify.quick.linear import Features, Linear

ENCODER = "intfloat/e5-small-v2"
# The upper layers serve the encoder's own task, and say little more about a target than those below, or less.
DEPTH = 1 / 2
# How far the labels' shares are evened out. This much helps a rare label, and costs neither accuracy nor calibration.
BALANCE = 0.25

Examples = Iterable[Example] | Features


class QuickModel(ClassifierMixin, BaseEstimator):
    """`encoder` is a name on the Hugging Face Hub or a folder."""

    def __init__(
        self, terms: Terms | None = None, lexicon: Lexicon | None = None, encoder: str = ENCODER, seed: int = 0
    ) -> None:
        self.terms = terms
        self.lexicon = lexicon
        self.encoder = encoder
        self.seed = seed

    def _loaded(self) -> encoders.Encoder:
        digest, installed = getattr(self, "digest_", ""), encoders.chosen(self.encoder)
        # An installation that is offline keeps the same encoder in a folder of its own.
        with suppress(NetworkError):
            if digest and (loaded := encoders.load(installed, DEPTH, True)).digest == digest:
                return loaded
        loaded = encoders.load(self.encoder, DEPTH, True)
        if digest not in ("", loaded.digest):
            raise NetworkError(f"{self.encoder} is not the encoder that this model learned with. Train a model again.")
        return loaded

    def encoding_key(self) -> str:
        loaded = self._loaded()
        return f"{loaded.digest}-{reading.REVISION}{'-evened' * loaded.is_evened}"

    def encode(self, examples: Sequence[Example]) -> list[bytes]:
        return reading.encode(self._loaded(), examples)

    def text_vectors(self, texts: Sequence[str]) -> np.ndarray:
        """Near one another for texts that mean much the same."""
        words = [text.split()[: reading.TOKENS] or ["."] for text in texts]
        parts = np.split(self._loaded().word_vectors(words), np.cumsum([len(each) for each in words])[:-1])
        return np.array([part.mean(axis=0) for part in parts])

    def featurise(self, examples: Examples) -> Features:
        if isinstance(examples, Features):
            return examples
        examples = list(examples)
        dense = reading.unpacked(encodings(examples, self.encode), self._loaded().width)
        return Features.of(examples, dense, PaperModel(self.terms, self.lexicon).featurise(examples))

    def fit(self, examples: Examples, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        features, y = self.featurise(examples), np.asarray(y)
        if len(y) != len(features) or not len(y) or not np.isin(y, range(len(SENTIMENTS))).all():
            raise ValueError("Training needs examples, and for each a label of 0, 1 or 2.")
        groups = np.arange(len(y)) if groups is None else np.asarray(groups)
        linear = Linear.fit(features, y, groups, reading.SHARES, self.seed)
        self.linear_, self.digest_ = linear.shifted(evening_out(y, len(SENTIMENTS), BALANCE)), self._loaded().digest
        return self

    def predict_proba(self, examples: Examples) -> np.ndarray:
        check_is_fitted(self)
        return softmax(self.linear_.scores(self.featurise(examples)), axis=1)

    def predict(self, examples: Examples) -> np.ndarray:
        return self.predict_proba(examples).argmax(axis=1)

    def explain(self, example: Example) -> Evidence:
        return by_removal(self.predict_proba, example)

    def to_bytes(self) -> bytes:
        check_is_fitted(self)
        about, arrays = self.linear_.stored()
        card = orjson.dumps({"settings": self.get_params(), "digest": self.digest_} | about)
        np.savez(stream := io.BytesIO(), card=np.frombuffer(card, np.uint8), **arrays)
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            card = orjson.loads(arrays["card"].tobytes())
            model = cls(**card["settings"])
            model.linear_, model.digest_ = Linear.restored(card, arrays), card["digest"]
        return model
