"""A provider's axes and units."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from weakside.engine.matchup import CourtName
from weakside.kernels.court import COURTS
from weakside.kernels.records import Floats

Unit = Literal["ft", "in", "m", "cm", "mm"]
Origin = Literal["centre", "center", "corner"] | tuple[float, float]

FEET = {"ft": 1.0, "in": 1 / 12, "m": 1 / 0.3048, "cm": 1 / 30.48, "mm": 1 / 304.8}
UNIT_NAMES = {"ft": "feet", "in": "inches", "m": "metres", "cm": "centimetres", "mm": "millimetres"}


class Coordinates(NamedTuple):
    court: CourtName
    unit: Unit | float  # a number is the feet in one unit, as for pixels
    origin: Origin  # a pair gives centre court in the provider's own numbers
    mirrored: bool  # y turns clockwise from x when seen from above, as on a screen

    @property
    def feet(self) -> float:
        return FEET[self.unit] if isinstance(self.unit, str) else self.unit

    @property
    def unit_name(self) -> str:
        return UNIT_NAMES[self.unit] if isinstance(self.unit, str) else f"units of {self.unit:g} ft"

    @property
    def origin_name(self) -> str:
        if isinstance(self.origin, str):
            return "from the corner" if self.origin == "corner" else "from centre court"
        return f"around {self.origin}"

    def __str__(self) -> str:
        return f"{self.unit_name} {self.origin_name}"

    def to_court(self, xyz: NDArray[np.float64]) -> Floats:
        """(n, 3) positions as feet from centre court, right-handed."""
        feet, court = self.feet, COURTS[self.court]
        centre = (0.0, 0.0)
        if self.origin == "corner":
            centre = (court.half_length / feet, court.half_width / feet)
        elif not isinstance(self.origin, str):
            centre = self.origin
        converted = np.empty(xyz.shape, np.float32)
        with np.errstate(over="ignore"):
            converted[:, 0] = (xyz[:, 0] - centre[0]) * feet
            converted[:, 1] = (xyz[:, 1] - centre[1]) * (-feet if self.mirrored else feet)
            converted[:, 2] = xyz[:, 2] * feet
        return converted
