"""Estimates from few counts. How hard each is pulled toward its prior is learned from the counts too.

Given a generator, an estimate is a draw from its posterior instead of the posterior's mean.
"""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.special import gammaln

Array = NDArray[Any]

STRENGTHS = np.geomspace(1, 1000, 25)  # a prior's weight, in counts
# A handful of counts cannot choose among them, so moderate ones get a head start.
LOG_PRIOR = -0.5 * (np.log(STRENGTHS / 30) / 1.5) ** 2
TINY = 1e-12


def normalised(weights: Array) -> Array:
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def shrunk(counts: Array, prior: Array, strength: float, random: Generator | None = None) -> Array:
    """Rows of probabilities ∝ counts + strength × prior: the paper's eq. 5, whose strength is 1."""
    weights = counts + strength * prior
    return normalised((random.standard_gamma(weights, dtype=weights.dtype) if random else weights) + TINY)


def best_strength(counts: Array, prior: Array) -> float:
    """The strength under which rows of counts are likeliest, as Dirichlet-multinomials around the prior."""
    seen, totals = counts > 0, counts.sum(axis=-1)
    weight, strength = np.broadcast_to(prior, counts.shape)[seen] * STRENGTHS[:, None], STRENGTHS[:, None]
    cells = gammaln(counts[seen] + weight) - gammaln(weight)
    rows = gammaln(totals[totals > 0] + strength) - gammaln(strength)
    return float(STRENGTHS[np.argmax(cells.sum(axis=1) - rows.sum(axis=1) + LOG_PRIOR)])


def tilt(observed: Array, expected: Array, strength: Array | float, random: Generator | None = None) -> Array:
    """How many times more often than expected something happens, shrunk toward 1."""
    shape = np.broadcast_to(observed + strength, expected.shape)
    return np.asarray((random.standard_gamma(shape) if random else shape) / (expected + strength), np.float32)


def best_tilt_strength(observed: Array, expected: Array) -> float:
    """The strength under which counts are likeliest, as Poissons whose tilts are gamma-distributed."""
    possible = expected > 1e-3
    counts, means, strength = observed[possible], expected[possible], STRENGTHS[:, None]
    likelihood = strength * np.log(strength) - (counts + strength) * np.log(means + strength)
    seen = gammaln(counts[counts > 0] + strength) - gammaln(strength)
    return float(STRENGTHS[np.argmax(likelihood.sum(axis=1) + seen.sum(axis=1) + LOG_PRIOR)])


def tally(shape: tuple[int, ...], *indexes: Array) -> Array:
    """How often each combination of indexes occurs."""
    flat = np.ravel_multi_index(tuple(index.astype(np.intp) for index in indexes), shape)
    return np.bincount(flat, minlength=int(np.prod(shape))).reshape(shape).astype(np.float32)
