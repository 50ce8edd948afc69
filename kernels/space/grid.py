"""The attacked half as 1 ft cells. A row runs across the court, and the first lies along the baseline."""

import math
from functools import cache

import numpy as np

from weakside.kernels.court import COURTS
from weakside.kernels.records import Floats

COLUMNS = 50
MOST_ROWS = max(math.ceil(court.half_length) for court in COURTS.values())
FIRST_Y = 0.5 - COLUMNS / 2


@cache
def cell_centres(court: str) -> Floats:
    """x and y of each cell in the attack frame: (2, 47, 50) for the NBA and (2, 46, 50) for FIBA."""
    rows = math.ceil(COURTS[court].half_length)
    along, across = np.arange(rows) - rows + 0.5, np.arange(COLUMNS) + FIRST_Y
    return np.array(np.meshgrid(along, across, indexing="ij"), np.float32)
