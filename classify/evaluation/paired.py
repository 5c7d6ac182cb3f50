"""The significance test that both papers use."""

import numpy as np
from scipy.stats import ttest_rel


def paired_t_test(first: np.ndarray, second: np.ndarray) -> float | None:
    """The two-sided p over the folds. There is none where every fold differs by the same amount."""
    return float(ttest_rel(first, second).pvalue) if np.ptp(first - second) > 1e-12 else None
