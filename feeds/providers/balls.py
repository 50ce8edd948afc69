"""Following the ball in play, where every ball in the gym has a sensor."""

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]

WINDOW = 8.0  # s in which a ball in play is sure to move
STRIDE = 0.5  # s: long enough for a step to outweigh jitter
IDLE = 0.1  # of the usual score: with every ball under it, the last one in play is kept


def ball_in_play(time: Numbers, balls: Numbers, players: Numbers) -> NDArray[np.intp]:
    """For each frame, the ball that moves most, nearest the players.

    `balls` is (balls, frames, 2) and `players` is their centre, (frames, 2). Unseen is NaN.
    """
    moved = np.linalg.norm(balls - balls[:, np.searchsorted(time, time - STRIDE)], axis=2)
    away = np.linalg.norm(balls - players, axis=2)
    nearness = 1 / (away + np.median(away[np.isfinite(away)]) if np.isfinite(away).any() else away)
    sums = np.pad(np.cumsum(np.nan_to_num(moved * nearness**2), axis=1), ((0, 0), (1, 0)))
    starts, ends = np.searchsorted(time, [time - WINDOW / 2, time + WINDOW / 2])
    scores = sums[:, ends] - sums[:, starts]
    best = scores.max(axis=0)
    lively = np.flatnonzero(best >= IDLE * np.quantile(best, 0.9))
    last_lively = lively[np.maximum(np.searchsorted(lively, np.arange(len(time)), "right") - 1, 0)]
    return np.asarray(scores.argmax(axis=0)[last_lively])
