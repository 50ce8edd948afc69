"""A provider's axes and units, and the check that its positions really are in them."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from weakside.engine.matchup import CourtName
from weakside.kernels.court import COURTS
from weakside.kernels.records import Floats

Unit = Literal["ft", "in", "m", "cm", "mm"]
Origin = Literal["centre", "center", "corner"] | tuple[float, float]

FEET = {"ft": 1.0, "in": 1 / 12, "m": 1 / 0.3048, "cm": 1 / 30.48, "mm": 1 / 304.8}
APRON = 8.0  # ft around the lines in which players and benches are found
SAMPLE = 20_000  # positions that the check looks at
TOO_FEW = 100  # positions, to tell a huddle from a court in the wrong unit


class Coordinates(NamedTuple):
    court: CourtName
    unit: Unit
    origin: Origin  # a pair gives centre court in the provider's own numbers
    mirrored: bool  # y turns clockwise from x when seen from above, as on a screen

    def to_court(self, xyz: NDArray[np.float64]) -> Floats:
        """(n, 3) positions as feet from centre court, right-handed."""
        feet, court = FEET[self.unit], COURTS[self.court]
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

    def share_on_court(self, xyz: NDArray[np.float64]) -> float:
        court, (x, y, _) = COURTS[self.court], np.abs(self.to_court(xyz)).T
        return float(np.mean((x < court.half_length + APRON) & (y < court.half_width + APRON)))

    def fault(self, xyz: NDArray[np.float64]) -> str | None:
        """What is wrong with positions that spill off the court, or that fill only a model of it."""
        xyz = xyz[:: len(xyz) // SAMPLE + 1]
        xyz = xyz[np.isfinite(xyz[:, :2]).all(axis=1) & xyz[:, :2].any(axis=1)]
        if not len(xyz):
            return None
        low, high = np.quantile(xyz[:, :2], [0.01, 0.99], axis=0)
        span = f"x runs from {low[0]:.4g} to {high[0]:.4g} and y from {low[1]:.4g} to {high[1]:.4g}"
        if self.share_on_court(xyz) < 0.8:
            where = f"from the {self.origin}" if isinstance(self.origin, str) else f"around {self.origin}"
            return (
                f"{span}, which is off a court measured in {self.unit} {where}. "
                "The unit, the origin or the axes differ"
            )
        coarser: Unit | None = {"ft": "m", "in": "ft", "cm": "m", "mm": "cm"}.get(self.unit)  # type: ignore[assignment]
        if coarser and len(xyz) >= TOO_FEW and self._replace(unit=coarser).share_on_court(xyz) > 0.99:
            names = {"ft": "feet", "in": "inches", "m": "metres", "cm": "centimetres", "mm": "millimetres"}
            return f"the positions look like {names[coarser]}, not {names[self.unit]} ({span})"
        return None
