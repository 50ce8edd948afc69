"""Surveying one tick after another: the arrays that the field and its holes are worked out in."""

import numpy as np
from numpy.typing import NDArray

from weakside.kernels.records import Floats, Records
from weakside.kernels.space.field import Movement
from weakside.kernels.space.grid import COLUMNS, cell_centres
from weakside.kernels.space.regions import REGION, SMALLEST_HOLE
from weakside.kernels.space.survey import survey

WORTHWHILE = 0.5  # points: only what a cell is worth above this counts as space


class Surveyor:
    """After `survey`, `field` holds H, and `labels` and `regions` describe `count` holes.

    Cells are flat, and stop at the last row with any that could be worthwhile.
    """

    def __init__(
        self, court: str, value_map: Floats, movement: Movement | None = None, worthwhile: float = WORTHWHILE
    ) -> None:
        rows = 1 + max(np.flatnonzero(value_map.max(axis=1) > worthwhile), default=0)
        self.cells = cell_centres(court)[:, :rows].reshape(2, -1).copy()
        self.value = value_map[:rows].astype(np.float32).ravel()
        self.movement = movement or Movement()
        self.worthwhile = worthwhile
        self.field = np.zeros_like(self.value)
        self.labels = np.zeros(len(self.value), np.int16)
        self.regions = np.zeros(len(self.value) // SMALLEST_HOLE, REGION)
        self.count = 0  # set it to 0 at a break in play, so that no hole is linked across
        self._before = self.labels.copy()
        self._work = np.zeros((3, 2, len(self.value)), np.float32)

    def survey(self, scenes: Records, index: int) -> tuple[float, float, float]:
        """The space in holes, that around open players, and the ball-aware measure; NaN where unknown."""
        self.labels, self._before = self._before, self.labels
        in_holes, in_reach, for_ball, self.count = survey(
            scenes,
            index,
            self.movement,
            self.worthwhile,
            self.cells,
            self.value,
            self._work,
            self.field,
            self.labels,
            self._before,
            self.count,
            self.regions,
        )
        return in_holes, in_reach, for_ball

    def cells_at(self, spots: NDArray[np.floating]) -> NDArray[np.intp]:
        """The index of the cell under each (x, y), or −1 off the grid."""
        row, column = np.floor(spots - self.cells[:, 0] + 0.5).T
        inside = (row >= 0) & (row < len(self.labels) // COLUMNS) & (column >= 0) & (column < COLUMNS)
        return np.where(inside, row * COLUMNS + column, -1).astype(np.intp)
