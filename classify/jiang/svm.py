"""One step of the classifier: a linear SVM whose scores are rescaled into log-odds."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit
from threadpoolctl import threadpool_limits

CALIBRATION_FOLDS = 4
LEAST_STRETCH, STRETCH, SMOOTHING = 0.6, 0.8, 2.0
# Until held-out scores say otherwise, a score on the margin means odds of about 7 to 1.
USUAL_SLOPE, FLATTEST_SLOPE = 2.0, 0.05


def fit_step(
    matrix: csr_array, yes: np.ndarray, groups: np.ndarray, cost: float, seed: int
) -> tuple[np.ndarray, float]:
    """Return weights and a bias whose sum over an example is the log-odds of `yes`."""
    if yes.all() or not yes.any():
        return np.zeros(matrix.shape[1]), float(np.log((yes.sum() + 1) / ((~yes).sum() + 1)))
    _, group = np.unique(groups, return_inverse=True)
    folds = np.random.default_rng(seed).permutation(group.max() + 1)[group] % CALIBRATION_FOLDS
    held_out = np.full(len(yes), np.nan)
    for fold in np.unique(folds):
        train = folds != fold
        if len(np.unique(yes[train])) == 2:
            weights, bias = _fit_weighted(matrix[train], yes[train], cost, seed)
            held_out[~train] = matrix[~train] @ weights + bias
    scored = ~np.isnan(held_out)
    slope, shift = _platt(held_out[scored], yes[scored])
    weights, bias = _fit_weighted(matrix, yes, cost, seed)
    return slope * weights, slope * bias + shift


def _fit_weighted(matrix: csr_array, yes: np.ndarray, cost: float, seed: int) -> tuple[np.ndarray, float]:
    """Stretch each feature by how unevenly the classes use it (after Wang and Manning, 2012), then fit the SVM."""
    for_yes, for_no = yes @ matrix, ~yes @ matrix
    share = for_yes.sum() / (for_yes.sum() + for_no.sum())
    unevenness = np.abs(np.log((for_yes / share + SMOOTHING) / (for_no / (1 - share) + SMOOTHING)))
    stretch = LEAST_STRETCH + STRETCH * unevenness
    stretched = csr_array((matrix.data * stretch[matrix.indices], matrix.indices, matrix.indptr), matrix.shape)
    weights, bias = fit_svm(stretched, yes, cost, seed)
    return weights * stretch, bias


def fit_svm(matrix: csr_array, yes: np.ndarray, cost: float, seed: int) -> tuple[np.ndarray, float]:
    from sklearn.svm import LinearSVC

    svm = LinearSVC(C=cost, dual=True, tol=0.01, max_iter=10_000, random_state=seed).fit(matrix, yes)
    return svm.coef_[0], float(svm.intercept_[0])


def _platt(scores: np.ndarray, yes: np.ndarray) -> tuple[float, float]:
    """Platt scaling with a weak prior and a positive slope: from a few labels it must not turn the SVM upside down."""
    from scipy.optimize import minimize

    design, prior = np.column_stack([scores, np.ones(len(scores))]), np.array([USUAL_SLOPE, 0.0])

    def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
        logits = design @ line
        value = np.logaddexp(0, logits).sum() - logits[yes].sum() + ((line - prior) ** 2).sum() / 2
        return value, design.T @ (expit(logits) - yes) + line - prior

    with threadpool_limits(1, "blas"):  # On a busy machine its threads wait on each other far longer than they work.
        slope, shift = minimize(loss, prior, jac=True, bounds=[(FLATTEST_SLOPE, None), (None, None)]).x
    return float(slope), float(shift)
