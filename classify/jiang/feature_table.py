"""Named features of many examples as one sparse matrix."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from scipy.sparse import csr_array


@dataclass(frozen=True)
class FeatureTable:
    names: list[str]
    matrix: csr_array

    @classmethod
    def of(cls, rows: Iterable[Mapping[str, float]]) -> FeatureTable:
        """Like scikit-learn's DictVectorizer, but with no Python step per feature: this is prediction's hot path."""
        column: defaultdict[str, int] = defaultdict(count().__next__)
        columns, values, bounds = array("i"), array("f"), array("i", [0])
        for row in rows:
            columns.fromlist([*map(column.__getitem__, row)])
            values.fromlist([*row.values()])
            bounds.append(len(columns))
        parts = np.asarray(values), np.asarray(columns), np.asarray(bounds)
        return cls(list(column), csr_array(parts, shape=(len(bounds) - 1, len(column))))

    def __len__(self) -> int:
        return self.matrix.shape[0]

    def __getitem__(self, rows: Any) -> FeatureTable:
        return FeatureTable(self.names, self.matrix[rows])
