"""The kinds of model that can be trained, and what the rest of the product asks of each."""

from collections.abc import Iterable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike

from classify.jiang.examples import Example


class Estimator(Protocol):
    """A scikit-learn classifier of Examples, whose constructor takes `terms`, `lexicon` and `seed`."""

    def featurise(self, examples: Iterable[Example]) -> Any:
        """Anything that a mask can index, and that every clone takes in place of the examples."""

    def fit(self, examples: Any, y: ArrayLike, groups: ArrayLike | None = None) -> Self: ...

    def predict_proba(self, examples: Any) -> np.ndarray: ...

    def explain(self, example: Example) -> Any: ...

    def get_params(self) -> dict[str, Any]: ...

    def to_bytes(self) -> bytes: ...

    @classmethod
    def from_bytes(cls, data: bytes) -> Self: ...


@dataclass(frozen=True)
class Kind:
    method: str  # Completes “Sentiment was classified by”.
    # Named and not imported, since an estimator brings scikit-learn with it.
    class_path: str

    def load_class(self) -> Any:
        return resolve_name(self.class_path)


KINDS = {
    "paper": Kind(
        "two linear SVMs after Jiang et al. (2011), subjective or neutral and then positive or negative, "
        "on a tweet's words and the grammar around the target",
        "classify.jiang.estimator:PaperModel",
    )
}
DEFAULT_KIND = "paper"
