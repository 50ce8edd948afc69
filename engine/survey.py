"""Surveying one tick after another: the arrays that the field and its holes are worked out in."""

import numpy as np
from numpy.typing import NDArray

from weakside.kernels.records import Floats, Records
from weakside.kernels.space.grid import COLUMNS
from weakside.kernels.space.record import WORTHWHILE, Movement, new_survey
from weakside.kernels.space.survey import survey


class Surveyor:
    """After `survey`, `field` holds H, and `labels` and `regions` describe `count` holes.

    Cells are flat, and stop at the last row with any that could be worthwhile.
    """

    def __init__(
        self, court: str, value_map: Floats, movement: Movement | None = None, worthwhile: float = WORTHWHILE
    ) -> None:
        self.record = new_survey(court, value_map, movement, worthwhile)
        own = self.record[0]
        size = own["rows"] * COLUMNS
        self.cells = np.array([own["x"][:size], own["y"][:size]])
        self.value, self.field, self.labels = own["value"][:size], own["field"][:size], own["labels"][:size]
        self.regions, self._count = own["regions"], self.record["count"]

    @property
    def count(self) -> int:
        """Set it to 0 at a break in play, so that no hole is linked across."""
        return int(self._count[0])

    @count.setter
    def count(self, count: int) -> None:
        self._count[0] = count

    def survey(self, scenes: Records, index: int) -> tuple[float, float, float]:
        """The space in holes, that around open players, and the ball-aware measure; NaN where unknown."""
        return survey(scenes, index, self.record)

    def cells_at(self, spots: NDArray[np.floating]) -> NDArray[np.intp]:
        """The index of the cell under each (x, y), or −1 off the grid."""
        row, column = np.floor(spots - self.cells[:, 0] + 0.5).T
        inside = (row >= 0) & (row < len(self.labels) // COLUMNS) & (column >= 0) & (column < COLUMNS)
        return np.where(inside, row * COLUMNS + column, -1).astype(np.intp)
