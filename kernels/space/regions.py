"""From the field to `space` and to holes: connected cells that the offense would win and nobody stands in.

A set of cells is an integer for each row, with a bit for each column.
"""

import math

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros

from weakside.kernels.lanes import WIDTH, bits_less, every, load, total, where_set
from weakside.kernels.records import NOBODY, ON_COURT, Floats, Record
from weakside.kernels.rounding import hundredths
from weakside.kernels.routine import routine
from weakside.kernels.space.grid import COLUMNS, FIRST_Y
from weakside.kernels.space.record import CELLS, NO_HOLE, SMALLEST_HOLE

REACH = 5.0  # ft: space this near an attacker belongs to an open player, not to a hole
OFF_GRID = -1


@routine
def _columns(first: int, stop: int) -> int:
    return (1 << stop) - (1 << first)


@routine
def split_space(survey: Record, offense: Floats) -> tuple[float, float]:
    """The space in holes and that around open players. Cells that could be in a hole are `unsorted`."""
    unsorted, worthwhile = survey.unsorted, survey.worthwhile
    for row in range(survey.rows):
        unsorted[row] = _columns(0, COLUMNS)
    for slot in range(ON_COURT):
        x, y = offense[slot, 0] - np.float64(survey.x[0]), offense[slot, 1] - FIRST_Y
        if not (-REACH <= x < survey.rows + REACH and -REACH <= y < COLUMNS + REACH):
            continue
        for row in range(max(int(x - REACH), 0), min(int(x + REACH) + 1, survey.rows)):
            across = REACH * REACH - (row - x) * (row - x)
            if across >= 0:
                first, last = math.ceil(y - math.sqrt(across)), math.floor(y + math.sqrt(across))
                unsorted[row] &= ~_columns(max(first, 0), max(min(last + 1, COLUMNS), 0))
    in_holes = in_reach = every(0)
    for row in range(survey.rows):
        beyond_reach, won = unsorted[row], 0
        for column in range(0, COLUMNS, WIDTH):
            excess = load(survey.field, row * COLUMNS + column) - worthwhile
            won |= (bits_less(0, excess) << column) & _columns(0, COLUMNS)
            in_holes = in_holes + where_set((won & beyond_reach) >> column, excess)
            in_reach = in_reach + where_set((won & ~beyond_reach) >> column, excess)
        unsorted[row] = won & beyond_reach
    return float(total(in_holes)), float(total(in_reach))


@routine
def _take_runs(survey: Record, row: int, touching: int, count: int) -> int:
    """Move a row's unsorted runs that have a cell in `touching` to the `count` in `runs`."""
    while survey.unsorted[row] & touching:
        gaps, run = ~survey.unsorted[row], survey.runs[count]
        seed = trailing_zeros(~gaps & touching)
        first, stop = 64 - leading_zeros(gaps & _columns(0, seed)), seed + trailing_zeros(gaps >> seed)
        run.row, run.first, run.stop = row, first, stop
        survey.unsorted[row] &= ~_columns(first, stop)
        count += 1
    return count


@routine
def _flood(survey: Record, row: int) -> tuple[int, int]:
    """List the 4-connected runs around a row's first unsorted cell: how many, and of how many cells."""
    count = _take_runs(survey, row, survey.unsorted[row] & -survey.unsorted[row], 0)
    done = size = 0
    while done < count:
        run = survey.runs[done]
        done, size = done + 1, size + run.stop - run.first
        for beside in range(run.row - 1, run.row + 2, 2):
            if 0 <= beside < survey.rows:
                count = _take_runs(survey, beside, _columns(run.first, run.stop), count)
    return count, size


@routine
def _describe(survey: Record, runs: int, label: int) -> None:
    """Label the listed runs, fill in their region, and count those `shared` with each old hole."""
    mass, best, aim, most, worth = 0.0, 0, 0, -math.inf, -math.inf
    for index in range(runs):
        run = survey.runs[index]
        for signed in range(run.row * COLUMNS + run.first, run.row * COLUMNS + run.stop):
            cell = np.uint32(signed)  # or numba would check for an index from the end
            mass += survey.field[cell] - survey.worthwhile
            if survey.field[cell] > most:
                best, most = signed, survey.field[cell]
            if survey.usable[cell] > worth:
                aim, worth = signed, survey.usable[cell]
            survey.labels[cell] = label
            survey.shared[np.uint16(survey.before[cell])] += 1
    region = survey.regions[label - 1]
    region.mass, region.x, region.y = hundredths(mass), survey.x[best], survey.y[best]
    region.worth, region.aim_x, region.aim_y = worth, survey.x[aim], survey.y[aim]
    region.parent, region.entered = NOBODY, False


@routine
def _link(survey: Record, overlaps: int) -> None:
    """Pair holes with those of the last tick, one to one, the greatest overlap first."""
    while True:
        most = hole = old = 0
        for index in range(overlaps):
            overlap = survey.overlaps[index]
            if overlap.cells > most:
                most, hole, old = overlap.cells, overlap.hole, overlap.old
        if not most:
            return
        survey.regions[hole - 1].parent = old - 1
        for index in range(overlaps):
            if survey.overlaps[index].hole == hole or survey.overlaps[index].old == old:
                survey.overlaps[index].cells = 0


@routine
def forget_holes(survey: Record) -> int:
    """Begin a tick with none. Returns how many the last had, whose cells are now in `before`."""
    count, survey.count = survey.count, 0
    for cell in range(CELLS):
        survey.before[cell] = survey.labels[cell] if count else NO_HOLE
        survey.labels[cell] = NO_HOLE
    return int(count)


@routine
def find_regions(survey: Record, count_before: int) -> None:
    """Number and describe the holes among the unsorted cells, with their parents among those `before`."""
    overlaps = 0
    for row in range(survey.rows):
        while survey.unsorted[row]:
            runs, size = _flood(survey, row)
            if size < SMALLEST_HOLE:
                continue
            survey.count += 1
            _describe(survey, runs, survey.count)
            for old in range(1, count_before + 1):
                if survey.shared[old]:
                    overlap = survey.overlaps[overlaps]
                    overlap.hole, overlap.old, overlap.cells = survey.count, old, survey.shared[old]
                    survey.shared[old], overlaps = 0, overlaps + 1
    _link(survey, overlaps)


@routine
def cell_at(survey: Record, x: float, y: float) -> int:
    row, column = np.floor(x - survey.x[0] + 0.5), np.floor(y - FIRST_Y + 0.5)
    inside = 0 <= row < survey.rows and 0 <= column < COLUMNS
    return int(row * COLUMNS + column) if inside else OFF_GRID
