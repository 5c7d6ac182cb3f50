"""Two learners whose log-odds are averaged: a logistic regression on everything, and a small network on the vectors.

scikit-learn's would need the sparse features and three times the vectors copied into one matrix for every fold.
"""

from collections.abc import Callable
from math import ceil

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit
from threadpoolctl import threadpool_limits

from classify.words.context import Context

Weights = dict[str, np.ndarray]
# The spread of the prior on each kind of weight.
NAMED_SCALE, VECTOR_SCALE, BIAS_SCALE = 0.2, 0.02, 1.0
ITERATIONS = 60
HIDDEN, BATCH, DROPOUT, RATE, WEIGHT_DECAY = 128, 256, 0.4, 0.002, 0.05
EPOCHS, FEWEST_STEPS, MOST_STEPS = 6, 100, 3000
AT_ONCE = 4096


def fit(
    named: csr_array, context: Context, targets: np.ndarray, seen: np.ndarray, seed: int, tick: Callable[[], object]
) -> Weights:
    """Learns from the rows that are `seen`. A target is the share of annotators who marked the word."""
    targets = targets.astype(np.float32)
    with threadpool_limits(1, "blas"):  # On a busy machine its threads wait on each other, and take many times longer.
        weights = _fit_regression(named, context, targets, seen, tick)
        return weights | (_fit_network(context, targets, np.flatnonzero(seen), seed, tick) if context.width else {})


def probabilities(weights: Weights, named_sums: np.ndarray, context: Context, rows: np.ndarray) -> np.ndarray:
    """`named_sums` is what the named features add to each word's log-odds."""
    with threadpool_limits(1, "blas"):
        log_odds = (named_sums + context.times(weights["vector"]) + weights["bias"])[rows]
        if context.width:
            parts = np.array_split(rows, ceil(len(rows) / AT_ONCE) or 1)
            log_odds = (log_odds + np.concatenate([_forward(weights, context.rows(part))[1] for part in parts])) / 2
    return expit(log_odds)


def _fit_regression(
    named: csr_array, context: Context, targets: np.ndarray, seen: np.ndarray, tick: Callable[[], object]
) -> Weights:
    sizes = [named.shape[1], context.width, 1]
    scale = np.repeat(np.array([NAMED_SCALE, VECTOR_SCALE, BIAS_SCALE], np.float32), sizes)

    def unpacked(point: np.ndarray) -> list[np.ndarray]:
        return np.split(point.astype(np.float32) * scale, np.cumsum(sizes[:-1]))

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        tick()
        of_names, of_vectors, bias = unpacked(point)
        log_odds = named @ of_names + context.times(of_vectors) + bias
        residuals = (expit(log_odds) - targets) * seen
        slope = np.concatenate([residuals @ named, context.transposed_times(residuals), [residuals.sum()]])
        value = (np.logaddexp(0, log_odds) - targets * log_odds)[seen].sum(dtype=np.float64)
        return value + point @ point / 2, slope * scale + point

    options = {"maxiter": ITERATIONS, "maxcor": 6}
    point = minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options=options).x
    return dict(zip(("named", "vector", "bias"), unpacked(point), strict=True))


def _forward(weights: Weights, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    hidden = np.maximum(inputs @ weights["hidden"] + weights["hidden_bias"], 0)
    return hidden, hidden @ weights["output"] + weights["output_bias"]


def _fit_network(
    context: Context, targets: np.ndarray, rows: np.ndarray, seed: int, tick: Callable[[], object]
) -> Weights:
    """AdamW with a rate that falls to nothing, and dropout on the inputs."""
    random, share = np.random.default_rng(seed), (targets[rows].sum() + 1) / (len(rows) + 2)
    weights = {
        "hidden": random.standard_normal((context.width, HIDDEN), np.float32) / context.width**0.5,
        "hidden_bias": np.zeros(HIDDEN, np.float32),
        "output": random.standard_normal(HIDDEN, np.float32) / HIDDEN**0.5,
        "output_bias": np.log([share / (1 - share)], dtype=np.float32),
    }
    moments = [(np.zeros_like(array), np.zeros_like(array)) for array in weights.values()]
    steps = min(max(EPOCHS * len(rows) // BATCH, FEWEST_STEPS), MOST_STEPS)
    order = np.concatenate([random.permutation(rows) for _ in range(ceil(steps * BATCH / len(rows)))])
    for step, batch in enumerate(order[: steps * BATCH].reshape(steps, BATCH), 1):
        tick()
        inputs = context.rows(batch)
        inputs *= random.integers(256, size=inputs.shape, dtype=np.uint8) >= int(256 * DROPOUT)
        inputs /= 1 - DROPOUT
        hidden, log_odds = _forward(weights, inputs)
        residuals = (expit(log_odds) - targets[batch]) / BATCH
        inner = np.outer(residuals, weights["output"]) * (hidden > 0)
        slopes = inputs.T @ inner, inner.sum(axis=0), residuals @ hidden, residuals.sum(keepdims=True)
        rate = RATE * (1 - step / steps)
        for array, slope, (mean, square) in zip(weights.values(), slopes, moments, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            array *= 1 - rate * WEIGHT_DECAY
            array -= rate * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step) * mean / (np.sqrt(square) + 1e-8)
    return weights
