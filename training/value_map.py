"""The value map: the points that an open shot is worth from each cell."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from weakside.kernels.court import COURTS
from weakside.kernels.records import Floats
from weakside.kernels.space.grid import cell_centres
from weakside.kernels.space.value_shape import shape_at

Array = NDArray[Any]

OPEN_FEET = 4.0  # from the nearest defender
BANDWIDTH = {2: 4.0, 3: 5.0}  # ft; threes are spread thinner
PRIOR_SHOTS = 50.0  # the shape counts for this many shots at every cell
SHOTS_AT_ONCE = 2048


def fit_value_map(court: str, xy: Array, value: Array, made: Array) -> Floats:
    """Smooth open NBA shots onto the cells of `court`: mirrored, twos and threes apart, shrunk to the shape.

    What is smoothed is each shot's points less the shape's, so that the slope toward the rim is not
    flattened, and so that the NBA's shots carry over, by their place relative to the hoop, to a FIBA court.
    """
    surplus = value * made - shape_at("nba", xy.T)[0]
    from_hoop = xy + np.array([COURTS["nba"].hoop_x, 0.0])
    points, threes = shape_at(court, cell_centres(court))
    cells = np.moveaxis(cell_centres(court), 0, -1) + np.array([COURTS[court].hoop_x, 0.0])
    for worth, region in ((2, ~threes), (3, threes)):
        shots = np.flatnonzero(value == worth)
        total, count = np.zeros((2, region.sum()))
        for first in range(0, len(shots), SHOTS_AT_ONCE):
            some = shots[first : first + SHOTS_AT_ONCE]
            for mirror in ((1, 1), (1, -1)):
                squared = cdist(cells[region], from_hoop[some] * mirror, "sqeuclidean")
                weight = np.exp(-squared / (2 * BANDWIDTH[worth] ** 2))
                total += weight @ surplus[some]
                count += weight.sum(axis=1)
        points[region] += total / (count + PRIOR_SHOTS)
    return points


def write_value_maps(
    folder: Path, xy: Array, value: Array, made: Array, defender_distance: Array
) -> dict[str, float]:
    """Fit a map for each court on the open ones of these NBA shots (attack frame), and describe the fit."""
    is_open = defender_distance >= OPEN_FEET
    xy, value, made = xy[is_open], value[is_open], made[is_open]
    maps = {court: fit_value_map(court, xy, value, made) for court in COURTS}
    for court, points in maps.items():
        np.save(folder / f"value_map_{court}.npy", points)
    spots = {"rim": (5, 25), "midrange": (22, 25), "corner_three": (5, 48), "top_three": (30, 25)}
    return {"open_shots": len(value)} | {
        name: round(float(maps["nba"][cell]), 3) for name, cell in spots.items()
    }
