"""What an open shot is worth before any data is seen: the parametric shape of the value map."""

import numpy as np
from numpy.typing import NDArray

from weakside.kernels.compile import kernel
from weakside.kernels.court import COURTS, Court, beyond_arc, rim_distance
from weakside.kernels.records import Floats
from weakside.kernels.space.grid import cell_centres

TWOS = (0.0, 15.0), (1.35, 0.85)  # feet from the rim, and the points there
THREES = (0.0, 13.0), (1.05, 0.35)  # feet beyond the arc, and the points there


@kernel()
def _measure(court: Court, spots: Floats, distances: Floats) -> None:
    for spot in range(spots.shape[1]):
        distances[0, spot] = rim_distance(court, spots[0, spot], spots[1, spot])
        distances[1, spot] = beyond_arc(court, spots[0, spot], spots[1, spot])


def shape_at(court: str, spots: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    """The points at `spots` (x then y, in the attack frame: shape (2, ...)), and which are threes."""
    flat = np.ascontiguousarray(spots, np.float32).reshape(2, -1)
    distances = np.empty_like(flat)
    _measure(COURTS[court], flat, distances)
    to_rim, past_arc = distances.reshape(spots.shape)
    points = np.where(past_arc > 0, np.interp(past_arc, *THREES), np.interp(to_rim, *TWOS))
    return points.astype(np.float32), past_arc > 0


def value_shape(court: str) -> Floats:
    """The shape on the court's cells."""
    return shape_at(court, cell_centres(court))[0]
