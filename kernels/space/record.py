"""The record in which a tick's field and holes are worked out, so that the kernels allocate nothing."""

from typing import NamedTuple

import numpy as np

from weakside.kernels.lanes import WIDTH
from weakside.kernels.records import ON_COURT, Floats, Records
from weakside.kernels.space.grid import COLUMNS, MOST_ROWS, cell_centres

WORTHWHILE = 0.5  # points: only what a cell is worth above this counts as space
SMALLEST_HOLE = 6  # cells
NO_HOLE = 0
CACHE_LINE = 64  # bytes

CELLS = (MOST_ROWS * COLUMNS // WIDTH + 2) * WIDTH  # so that lanes can start at any cell
MOST_HOLES = CELLS // SMALLEST_HOLE
MOST_RUNS = CELLS // 2


class Movement(NamedTuple):
    """How every player gets to a spot. The defaults are the paper's."""

    reaction: float = 0.2  # s on his present course
    acceleration: float = 20.0  # ft/s²
    top_speed: float = 20.0  # ft/s
    momentum: float = 1.0  # how much of his velocity counts
    indecision: float = 0.15  # s: the least uncertainty
    growth: float = 0.1  # uncertainty for each second of running
    error_cost: float = 0.1  # s of uncertainty for each foot of tracking error


class Region(NamedTuple):
    """A hole at one tick, in the attack frame."""

    mass: float  # its part of `space`
    x: float  # of its most valuable cell
    y: float
    aim_x: float  # of its best cell in the ball-aware field
    aim_y: float
    worth: float  # that field's value there
    cutter: int  # the slot of the attacker who gets there first
    parent: int  # the index of the hole that it was a tick ago, or NOBODY
    entered: bool  # the ball is in it


REGION = np.dtype(list(Region.__annotations__.items()), align=True)

# A player once he has reacted. `x` is NaN for one who is left out. With `a` his acceleration and `s` his top
# speed, places are in seconds at that speed, and speeds in units of √(2as).
RUNNER = np.dtype([(name, "f4") for name in ("x", "y", "vx", "vy", "top", "least_variance")])
# A team's first arrival at each cell, in seconds from when the players have reacted.
ARRIVAL = np.dtype([("mean", "f4", (CELLS,)), ("variance", "f4", (CELLS,))])
# The cells of a row from column `first` up to `stop`.
RUN = np.dtype([(name, "i2") for name in ("row", "first", "stop")])
# How many cells a hole shares with one of the last tick.
OVERLAP = np.dtype([(name, "i2") for name in ("hole", "old", "cells")])

# Cells are flat, row by row from the baseline, in the attack frame. Their arrays come first, to be aligned.
SURVEY = np.dtype(
    [
        ("x", "f4", (CELLS,)),
        ("y", "f4", (CELLS,)),
        ("run_x", "f4", (CELLS,)),  # the same in a RUNNER's units
        ("run_y", "f4", (CELLS,)),
        ("value", "f4", (CELLS,)),
        ("field", "f4", (CELLS,)),  # H: the value, times the probability that the offense is there first
        ("usable", "f4", (CELLS,)),  # the ball-aware field
        ("teams", ARRIVAL, (2,)),
        ("arrival", "f4", (CELLS,)),  # these three are of the player being folded into his team
        ("spread", "f4", (CELLS,)),
        ("z", "f4", (CELLS,)),
        ("labels", "i2", (CELLS,)),  # the number of the cell's hole from 1, or NO_HOLE
        ("before", "i2", (CELLS,)),  # likewise, a tick ago
        ("rows", "i8"),
        ("count", "i8"),  # of holes: set it to 0 at a break in play, so that none is linked across
        ("worthwhile", "f8"),
        ("movement", [(name, "f8") for name in Movement._fields]),
        ("runners", RUNNER, (2, ON_COURT)),
        ("regions", REGION, (MOST_HOLES,)),
        (
            "unsorted",
            "i8",
            (MOST_ROWS + 1,),
        ),  # a bit for each cell that could be in a hole, and is in none yet
        ("runs", RUN, (MOST_RUNS,)),
        ("shared", "i2", (MOST_HOLES + 1,)),
        ("overlaps", OVERLAP, (CELLS,)),
    ],
    align=True,
)


def new_survey(
    court: str, value_map: Floats, movement: Movement | None = None, worthwhile: float = WORTHWHILE
) -> Records:
    """An array of one SURVEY. Its cells stop at the last row with any that could be worthwhile."""
    memory = np.zeros(SURVEY.itemsize + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    surveys = memory[start : start + SURVEY.itemsize].view(SURVEY)
    rows = 1 + max(np.flatnonzero(value_map.max(axis=1) > worthwhile), default=0)
    for name, cells in zip(("x", "y", "value"), (*cell_centres(court), value_map), strict=True):
        surveys[name][0, : rows * COLUMNS] = cells[:rows].ravel()
    surveys["rows"], surveys["worthwhile"], surveys["movement"] = rows, worthwhile, movement or Movement()
    for axis in "xy":
        surveys[f"run_{axis}"] = surveys[axis] / surveys["movement"]["top_speed"]
    return surveys
