"""The field and its holes, packed for drawing."""

import numpy as np
from numpy.typing import NDArray

from weakside.kernels.compile import kernel
from weakside.kernels.records import Floats, Records
from weakside.kernels.space.regions import NO_HOLE, find_regions, split_space

EDGE = 40  # the level of a cell that is just worthwhile
FAINTEST = 32  # a lower level is too far under the edge to move its outline much, and is not sent
IN_HOLE = 128  # added to the level
SKIP, LONGEST_SKIP = 0, 255


@kernel()
def pack_areas(
    field: Floats, worthwhile: float, cells: Floats, offense: Floats, regions: Records
) -> NDArray[np.uint8]:
    """A byte for each cell of H, or SKIP and a count for a run of faint ones.

    `field` is (n,), `cells` (2, n) and `offense` (5, 2), in the attack frame. `regions` is room to describe
    the holes in; with none, no cell is marked as in a hole.
    """
    labels = np.zeros(len(field), np.int16)
    if len(regions):
        split_space(field, worthwhile, cells, offense, labels)
        find_regions(field, field, worthwhile, cells, labels, regions)
    packed = np.empty(2 * len(field), np.uint8)
    size, skipping = 0, False
    for cell in range(len(field)):
        level = min(int(field[cell] * (EDGE / worthwhile) + 0.5), IN_HOLE - 1)
        if level >= FAINTEST:
            packed[size] = level + (IN_HOLE if labels[cell] != NO_HOLE else 0)
            size += 1
        elif skipping and packed[size - 1] < LONGEST_SKIP:
            packed[size - 1] += 1
        else:
            packed[size], packed[size + 1] = SKIP, 1
            size += 2
        skipping = level < FAINTEST
    return packed[:size]
