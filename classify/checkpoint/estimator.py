"""A ready-made checkpoint as a model. Labels, where there are any, only calibrate its probabilities."""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import Self

import numpy as np
import orjson
from numpy.typing import ArrayLike
from scipy.special import logsumexp, softmax
from sklearn.base import BaseEstimator, ClassifierMixin

from annotate.labels import NEGATIVE, POSITIVE, SENTIMENTS
from classify.checkpoint import network
from classify.checkpoint.classes import CONTRADICTION, ENTAILMENT, meanings
from classify.jiang.evidence import Evidence
from classify.jiang.examples import Example, encodings
from classify.networks.attribution import by_removal
from classify.networks.hub import NetworkError, config_of
from classify.networks.scaling import fit_scaling

HYPOTHESIS = "The sentiment towards {} is {}."
Examples = Iterable[Example] | np.ndarray


class CheckpointModel(ClassifierMixin, BaseEstimator):
    """`checkpoint` is a Hub name or a folder. `classes` names its outputs, where it does not.

    Whether it is `calibrated` is a setting, so that every fold's estimator does as the final one does.
    """

    def __init__(self, checkpoint: str = "", classes: str = "", calibrated: bool = False) -> None:
        self.checkpoint = checkpoint
        self.classes = classes
        self.calibrated = calibrated

    def encoding_key(self) -> str:
        if not self.checkpoint:
            raise NetworkError("Name the checkpoint: a model on the Hugging Face Hub, or a folder.")
        # The classes come first, so that a checkpoint is refused before its weights are downloaded.
        meant = meanings(config_of(self.checkpoint), self.classes)
        key = sha256(orjson.dumps([meant, HYPOTHESIS, network.load(self.checkpoint).digest])).hexdigest()[:16]
        if key != getattr(self, "key_", key):
            raise NetworkError(f"{self.checkpoint} has changed since this model was scored. Add it again.")
        return key

    def encode(self, examples: Sequence[Example]) -> list[bytes]:
        """Each sentiment's logit."""
        meant = np.array(meanings(config_of(self.checkpoint), self.classes))
        logits = network.load(self.checkpoint).logits
        if ENTAILMENT in meant:
            asked = [(each, HYPOTHESIS.format(each.target, side)) for each in examples for side in (POSITIVE, NEGATIVE)]
            found = logits(asked, len(meant))
            holds = logsumexp(found[:, meant == ENTAILMENT], 1) - logsumexp(found[:, meant == CONTRADICTION], 1)
            # So the answer is neutral where neither sentence is more likely true than false.
            scores = np.insert(holds.reshape(-1, 2), 1, 0, axis=1)
        else:
            found = logits([(each, each.target) for each in examples], len(meant))
            # Without a neutral class, only calibration can make it answer neutral.
            columns = [logsumexp(found[:, meant == side], 1) if side in meant else found.mean(1) for side in SENTIMENTS]
            scores = np.column_stack(columns)
        return [row.tobytes() for row in scores.astype("<f4")]

    def featurise(self, examples: Examples) -> np.ndarray:
        if isinstance(examples, np.ndarray):
            return examples
        return np.frombuffer(b"".join(encodings(list(examples), self.encode)), "<f4").reshape(-1, len(SENTIMENTS))

    def fit(self, examples: Examples, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        scores, self.key_ = self.featurise(examples), self.encoding_key()
        self.matrix_, self.shifts_ = np.eye(len(SENTIMENTS)), np.zeros(len(SENTIMENTS))
        if self.calibrated:
            self.matrix_, self.shifts_ = fit_scaling(scores, np.asarray(y))
        return self

    def predict_proba(self, examples: Examples) -> np.ndarray:
        self.encoding_key()
        return softmax(self.featurise(examples) @ self.matrix_ + self.shifts_, axis=1)

    def explain(self, example: Example) -> Evidence:
        return by_removal(self.predict_proba, example)

    def to_bytes(self) -> bytes:
        return orjson.dumps([self.get_params(), self.key_, self.matrix_.tolist(), self.shifts_.tolist()])

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        settings, key, matrix, shifts = orjson.loads(data)
        model = cls(**settings)
        model.key_, model.matrix_, model.shifts_ = key, np.array(matrix), np.array(shifts)
        return model
