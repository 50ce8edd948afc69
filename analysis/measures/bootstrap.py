"""Figures with intervals bootstrapped over games, since the rows of one game are not independent."""

from collections.abc import Callable
from typing import TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

Column = NDArray[np.float64]


class Estimate(TypedDict):
    """A figure and its 95% interval; None where the data cannot give one."""

    value: float | None
    low: float | None
    high: float | None


def by_game(
    statistic: Callable[..., float], games: ArrayLike, *columns: ArrayLike, draws: int = 500, seed: int = 0
) -> Estimate:
    """`statistic(*columns)`, and its spread when whole games are drawn with replacement.

    `games` names each row's game. A draw for which the statistic is NaN is left out.
    """
    arrays = [np.asarray(column) for column in columns]
    _, codes, counts = np.unique(np.asarray(games), return_inverse=True, return_counts=True)
    value = statistic(*arrays) if len(codes) else np.nan
    if not np.isfinite(value):
        return Estimate(value=None, low=None, high=None)
    rows = np.split(np.argsort(codes, kind="stable"), np.cumsum(counts)[:-1])
    spread = []
    for drawn in np.random.default_rng(seed).integers(len(rows), size=(draws * (len(rows) > 1), len(rows))):
        sample = np.concatenate([rows[game] for game in drawn])
        spread.append(statistic(*(array[sample] for array in arrays)))
    if not np.isfinite(spread).any():
        return Estimate(value=round(float(value), 4), low=None, high=None)
    low, high = np.nanpercentile(spread, [2.5, 97.5]).round(4).tolist()
    return Estimate(value=round(float(value), 4), low=low, high=high)


def mean(values: Column) -> float:
    return float(values.mean()) if len(values) else np.nan


def auc(outcome: Column, score: Column) -> float:
    """The probability that a success is scored above a failure."""
    from scipy.stats import rankdata  # half a second, which a page of the report can do without

    success = outcome.astype(bool)
    wins, losses = int(success.sum()), int((~success).sum())
    if not wins or not losses:
        return np.nan
    return float((rankdata(score)[success].sum() - wins * (wins + 1) / 2) / (wins * losses))


def log_loss(outcome: Column, probability: Column) -> float:
    given = np.where(outcome, probability, 1 - probability)
    return -mean(np.log(np.maximum(given, 1e-6)))


def correlation(first: Column, second: Column) -> float:
    if len(first) < 3 or not np.ptp(first) or not np.ptp(second):
        return np.nan
    return float(np.corrcoef(first, second)[0, 1])
