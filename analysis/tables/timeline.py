"""One game's ticks as a time series: what came before and after a moment, within its run of play."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from weakside.engine.events.space import AFTER, BEFORE
from weakside.kernels.records import TICK_SECONDS

Array = NDArray[Any]
NO_TICK = -1
LONGEST_STEP = 0.7  # s: a longer gap between ticks is a break in play, even at 2 Hz


class Timeline:
    """`ticks` has `time` and `possession`, in order."""

    def __init__(self, ticks: pl.DataFrame) -> None:
        self.time = ticks["time"].to_numpy()
        steps = np.diff(self.time)
        breaks = (steps > LONGEST_STEP) | (np.diff(ticks["possession"].to_numpy()) != 0)
        self.run = np.append(0, np.cumsum(breaks))
        self._near = 0.6 * min(float(np.median(steps)) if len(steps) else TICK_SECONDS, LONGEST_STEP)

    def nearest(self, times: Array) -> Array:
        """The row of the tick at each time, or NO_TICK."""
        if not len(self.time):
            return np.full(times.shape, NO_TICK)
        rows = np.searchsorted((self.time[1:] + self.time[:-1]) / 2, times)
        return np.where(np.abs(self.time[rows] - times) <= self._near, rows, NO_TICK)

    def around(self, rows: Array, steps: Sequence[int]) -> Array:
        """For each row, the rows that are `steps` fifths of a second from it in the same run, or NO_TICK."""
        others = self.nearest(at(self.time, rows)[:, None] + TICK_SECONDS * np.array(steps))
        return np.where(self.run[others] == self.run[rows, None], others, NO_TICK)

    def mean(self, values: Array, rows: Array, steps: Sequence[int]) -> Array:
        """The mean of the known values at those steps from each row; NaN where there are none."""
        window = at(values, self.around(rows, steps))
        known = np.isfinite(window).sum(axis=1)
        return np.where(known, np.nansum(window, axis=1) / np.maximum(known, 1), np.nan)

    def change(self, values: Array, rows: Array) -> Array:
        """The mean in the 1.5 s after each row, less that in the second before."""
        return np.asarray(self.mean(values, rows, AFTER) - self.mean(values, rows, BEFORE))


def at(values: Array, rows: Array) -> Array:
    """`values[rows]`, with NaN for NO_TICK."""
    return np.append(values, np.nan)[rows]
