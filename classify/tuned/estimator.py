"""The `tuned` model: an encoder fine-tuned with the target marked, blended with the paper's model."""

import io
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Self

import numpy as np
import orjson
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from annotate.labels import SENTIMENTS
from classify.evaluation.folds import grouped_folds
from classify.jiang.estimator import PaperModel
from classify.jiang.evidence import Evidence
from classify.jiang.examples import Example
from classify.jiang.extended_targets import Terms
from classify.linguistics.lexicons import Lexicon
from classify.networks.attribution import by_removal
from classify.networks.hub import fetch, reported_as
from classify.networks.scaling import evening_out
from classify.training.kinds import Workshop
from classify.tuned.blending import Blend
from classify.tuned.marking import Marker
from classify.tuned.serving import Served, self_contained

ENCODER = "intfloat/e5-small-v2"
# One part in so many, and about so many items at most, is held out to stop early and to calibrate.
PARTS, MOST_HELD_OUT = 8, 600
# Of the network, which is too sure of itself, and of the paper's model.
USUAL_WEIGHTS = 0.6, 0.35
# How far the labels' shares are evened out, which helps a rare label.
BALANCE = 0.35


class TunedModel(ClassifierMixin, BaseEstimator):
    """`encoder` is a name on the Hugging Face Hub or a folder. Only `fit` needs it, and PyTorch."""

    def __init__(
        self,
        terms: Terms | None = None,
        lexicon: Lexicon | None = None,
        encoder: str = ENCODER,
        epochs: int = 2,
        seed: int = 0,
    ) -> None:
        self.terms = terms
        self.lexicon = lexicon
        self.encoder = encoder
        self.epochs = epochs
        self.seed = seed

    def featurise(self, examples: Iterable[Example]) -> np.ndarray:
        """The examples themselves, since a fit takes far longer than finding its features."""
        return np.fromiter(examples, object)

    def fit(
        self,
        examples: Iterable[Example],
        y: ArrayLike,
        groups: ArrayLike | None = None,
        workshop: Workshop | None = None,
    ) -> Self:
        from classify.tuned.network import Encoder
        from classify.tuned.tuning import Tuning

        examples, y = self.featurise(examples), np.asarray(y)
        groups = np.arange(len(y)) if groups is None else np.asarray(groups)
        if len(y) != len(examples) or len(np.unique(groups)) < 2 or not np.isin(y, range(len(SENTIMENTS))).all():
            raise ValueError("Training needs examples of at least two tweets, and for each a label of 0, 1 or 2.")
        encoder = Encoder(self.encoder)
        with reported_as(f"The tokenizer of {self.encoder} cannot be read"):
            self.marker_ = Marker(fetch(self.encoder, "tokenizer.json").read_text("utf-8"))
        texts = self.marker_(examples)
        held_out = grouped_folds(groups, y, max(PARTS, len(y) // MOST_HELD_OUT), self.seed) == 0
        tuning = Tuning(encoder, self.epochs, self.seed, workshop)
        self.network_ = encoder.served(tuning.run(texts, y, held_out), texts)

        paper = PaperModel(self.terms, self.lexicon, seed=self.seed)
        table = paper.featurise(examples)
        paper.fit(table[~held_out], y[~held_out], groups[~held_out])
        # The network's scores are those in 8 bits, as they will be in use.
        of_network = self.network_.scores([texts[row] for row in np.flatnonzero(held_out)])
        of_paper = _logarithms(paper.predict_proba(table[held_out]))
        weights, shifts = Blend.fit([of_network, of_paper], y[held_out], USUAL_WEIGHTS)
        self.blend_ = Blend(weights, (shifts + evening_out(y, len(SENTIMENTS), BALANCE)).tolist())
        self.paper_ = paper.fit(table, y, groups)
        return self

    def predict_proba(self, examples: Iterable[Example]) -> np.ndarray:
        check_is_fitted(self)
        examples = list(examples)
        with ThreadPoolExecutor(1) as pool:  # The network leaves the interpreter free.
            of_network = pool.submit(self.network_.scores, self.marker_(examples))
            of_paper = self.paper_.predict_proba(examples)
        return softmax(self.blend_.scores([of_network.result(), _logarithms(of_paper)]), axis=1)

    def predict(self, examples: Iterable[Example]) -> np.ndarray:
        return self.predict_proba(examples).argmax(axis=1)

    def explain(self, example: Example) -> Evidence:
        return by_removal(self.predict_proba, example)

    def to_bytes(self) -> bytes:
        check_is_fitted(self)
        card = {"settings": self.get_params(), "blend": self.blend_._asdict(), "vocabulary": self.marker_.vocabulary}
        np.savez(
            stream := io.BytesIO(),
            card=np.frombuffer(orjson.dumps(card), np.uint8),
            paper=np.frombuffer(self.paper_.to_bytes(), np.uint8),
            encoder=np.frombuffer(self.network_.encoder, np.uint8),
            weights=self.network_.weights,
            biases=self.network_.biases,
        )
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            card = orjson.loads(arrays["card"].tobytes())
            model = cls(**card["settings"])
            model.paper_ = PaperModel.from_bytes(arrays["paper"].tobytes())
            model.network_ = Served(self_contained(arrays["encoder"].tobytes()), arrays["weights"], arrays["biases"])
        model.marker_, model.blend_ = Marker(card["vocabulary"]), Blend(**card["blend"])
        return model


def _logarithms(probabilities: np.ndarray) -> np.ndarray:
    """The paper's model gives no chance at all to a label that it never saw."""
    return np.log(np.maximum(probabilities, 1e-4))
