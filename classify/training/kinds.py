"""The kinds of model, and what the rest of the product asks of each."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, Protocol, Self, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from classify.evaluation.folds import FOLDS
from classify.jiang.evidence import Evidence
from classify.jiang.examples import Example
from classify.networks import pytorch

# How many labels the networks of a `tuned` model learn from in all, if two folds do not already exceed it.
TUNED_LABELS = 15_000


class Estimator(Protocol):
    """A scikit-learn classifier of Examples, whose constructor takes `terms`, `lexicon` and `seed`."""

    def featurise(self, examples: Iterable[Example]) -> Any:
        """Anything that a mask can index, and that every clone takes in place of the examples."""

    def fit(self, examples: Any, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """That of a slow kind also takes a Workshop, as `workshop`."""

    def predict_proba(self, examples: Any) -> np.ndarray: ...

    def explain(self, example: Example) -> Evidence: ...

    def get_params(self) -> dict[str, Any]: ...

    def set_params(self, **settings: Any) -> Self: ...

    def to_bytes(self) -> bytes: ...

    @classmethod
    def from_bytes(cls, data: bytes) -> Self: ...


@runtime_checkable
class Encoding(Protocol):
    """An estimator with costly work that no label changes. That is cached, and comes back as `Example.encoding`."""

    def encoding_key(self) -> str:
        """Names a folder. It differs wherever `encode` would."""

    def encode(self, examples: Sequence[Example]) -> list[bytes]:
        """All of one length."""


class Workshop(Protocol):
    """What one slow fit may use."""

    def report(self, done: int, total: int) -> None:
        """Raises if the job should stop. It costs nothing, so call it at every step."""

    def load(self) -> bytes | None:
        """What an earlier attempt at this very fit last saved."""

    def save(self, checkpoint: bytes) -> None: ...


@dataclass(frozen=True)
class Kind:
    summary: str  # Helps to choose between the kinds.
    method: str  # Completes “Sentiment was classified by”.
    class_path: str  # Named and not imported, since an estimator brings scikit-learn with it.
    what_is_missing: Callable[[], str] = str  # Why it cannot be trained on this machine, and the remedy.
    is_slow: bool = False  # A slow fit reports progress and resumes, and is not repeated for a learning curve.
    folds: Callable[[int], int] = lambda labels: FOLDS  # From 2 to FOLDS.
    # The kind that answers for training items, where no score or share rests on those answers.
    stand_in: str = ""
    libraries: tuple[str, ...] = ()  # Its card gives the versions of these too, where they are installed.
    learns: bool = True  # If not, it needs no labels, and its constructor takes its own settings alone.

    def load_class(self) -> Any:
        return resolve_name(self.class_path)


KINDS = {
    "quick": Kind(
        "A small pretrained encoder under a linear model. After the first time it trains in seconds.",
        "a linear model on a frozen transformer's word vectors, pooled around the target, and on the features of "
        "Jiang et al. (2011)",
        "classify.quick.estimator:QuickModel",
    ),
    "tuned": Kind(
        "A small encoder fine-tuned on your labels. It needs thousands of them, and trains for many minutes.",
        "a transformer fine-tuned with the target marked, blended with two linear SVMs after Jiang et al. (2011)",
        "classify.tuned.estimator:TunedModel",
        pytorch.what_is_missing,
        is_slow=True,
        # Each fold is one more network to train, so there are fewer as the labels grow.
        folds=lambda labels: min(max(TUNED_LABELS // max(labels, 1), 2), FOLDS),
        stand_in="quick",
        libraries=pytorch.LIBRARIES,
    ),
    "paper": Kind(
        "The linear model of Jiang et al. (2011). The fastest and the least accurate. It needs no encoder.",
        "two linear SVMs after Jiang et al. (2011), subjective or neutral and then positive or negative, "
        "on a tweet's words and the grammar around the target",
        "classify.jiang.estimator:PaperModel",
    ),
    "checkpoint": Kind(
        "Someone else's classifier, for a first answer with no labels.",
        "a ready-made transformer that was given each text with its target",
        "classify.checkpoint.estimator:CheckpointModel",
        learns=False,
        libraries=pytorch.LIBRARIES,
    ),
}
DEFAULT_KIND = "quick"
