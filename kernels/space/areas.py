"""The field and its holes, packed for drawing."""

import numpy as np
from numpy.typing import NDArray

from weakside.kernels.compile import kernel
from weakside.kernels.records import Floats, Records
from weakside.kernels.space.field import copy
from weakside.kernels.space.grid import COLUMNS
from weakside.kernels.space.record import NO_HOLE
from weakside.kernels.space.regions import find_regions, forget_holes, split_space

EDGE = 40  # the level of a cell that is just worthwhile
FAINTEST = 32  # a lower level is too far under the edge to move its outline much, and is not sent
IN_HOLE = 128  # added to the level
SKIP, LONGEST_SKIP = 0, 255


@kernel(_nrt=False)
def pack_areas(
    field: Floats, offense: Floats, with_holes: bool, surveys: Records, packed: NDArray[np.uint8]
) -> int:
    """Write a byte for each cell of H, or SKIP and a count for a run of faint ones. Returns how many bytes.

    `field` has the survey's rows and columns, `offense` is (5, 2), and `packed` has two bytes for each cell.
    """
    survey = surveys[0]
    copy(field, survey.field, field.size)
    forget_holes(survey)
    if with_holes:
        split_space(survey, offense)
        find_regions(survey, 0)
    per_point, size, skipped = EDGE / survey.worthwhile, 0, 0
    for cell in range(survey.rows * COLUMNS):
        level = min(int(survey.field[cell] * per_point + 0.5), IN_HOLE - 1)
        if level >= FAINTEST:
            packed[size] = level + (IN_HOLE if survey.labels[cell] != NO_HOLE else 0)
            size, skipped = size + 1, 0
        elif 0 < skipped < LONGEST_SKIP:
            skipped += 1
            packed[size - 1] = skipped
        else:
            packed[size], packed[size + 1] = SKIP, 1
            size, skipped = size + 2, 1
    return size
