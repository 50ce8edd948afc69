"""From the field to `space` and to holes: connected cells that the offense would win and nobody stands in."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from weakside.kernels.compile import part
from weakside.kernels.outline import hundredths
from weakside.kernels.records import NOBODY, ON_COURT, Floats, Records
from weakside.kernels.routine import routine
from weakside.kernels.space.grid import COLUMNS, FIRST_Y

Labels = NDArray[np.int16]  # for each cell, the number of its hole from 1, or NO_HOLE

REACH = 5.0  # ft: space this near an attacker belongs to an open player, not to a hole
OFF_GRID = -1
SMALLEST_HOLE = 6  # cells
NO_HOLE, UNSORTED = 0, -1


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


@part(fastmath={"contract", "nsz", "reassoc"})
def split_space(
    field: Floats, worthwhile: float, cells: Floats, offense: Floats, labels: Labels
) -> tuple[float, float]:
    """The space in holes and that around open players. Marks the cells that could be in a hole UNSORTED."""
    for cell in range(len(field)):
        labels[cell] = UNSORTED if field[cell] > np.float32(worthwhile) else NO_HOLE
    for slot in range(ON_COURT):
        x, y = offense[slot, 0], offense[slot, 1]
        if math.isnan(x + y):
            continue
        first_row = max(int(x - REACH - cells[0, 0]), 0)
        last_row = min(int(x + REACH - cells[0, 0]), len(field) // COLUMNS - 1)
        for row in range(first_row, last_row + 1):
            across = REACH**2 - (cells[0, row * COLUMNS] - x) ** 2
            if across >= 0:
                first = max(math.ceil(y - math.sqrt(across) - FIRST_Y), 0)
                last = min(math.floor(y + math.sqrt(across) - FIRST_Y), COLUMNS - 1)
                for column in range(first, last + 1):
                    labels[row * COLUMNS + column] = NO_HOLE
    in_holes = in_reach = np.float32(0)
    for cell in range(len(field)):
        excess = max(field[cell] - np.float32(worthwhile), np.float32(0))
        in_holes += excess if labels[cell] == UNSORTED else np.float32(0)
        in_reach += excess if labels[cell] != UNSORTED else np.float32(0)
    return float(in_holes), float(in_reach)


@routine
def _flood(labels: Labels, seed: int, label: int, members: Labels) -> int:
    """Label the 4-connected UNSORTED cells around `seed`; lists them in `members` and returns how many."""
    labels[seed], members[0] = label, seed
    count, done = 1, 0
    while done < count:
        cell = members[done]
        done += 1
        column = cell % COLUMNS
        left, right = cell - (column > 0), cell + (column < COLUMNS - 1)
        for neighbour in (left, right, cell - COLUMNS, cell + COLUMNS):
            if 0 <= neighbour < len(labels) and labels[neighbour] == UNSORTED:
                labels[neighbour], members[count] = label, neighbour
                count += 1
    return count


@part()
def find_regions(
    field: Floats, usable: Floats, worthwhile: float, cells: Floats, labels: Labels, regions: Records
) -> int:
    """Number the holes among the UNSORTED cells and describe each in `regions`. Returns how many."""
    members = np.empty(len(labels), np.int16)
    count = 0
    for seed in range(len(labels)):
        if labels[seed] != UNSORTED:
            continue
        size = _flood(labels, seed, count + 1, members)
        mass, best, aim = 0.0, seed, seed
        for member in range(size):
            cell = members[member]
            mass += field[cell] - worthwhile
            if field[cell] > field[best]:
                best = cell
            if usable[cell] > usable[aim]:
                aim = cell
            if size < SMALLEST_HOLE:
                labels[cell] = NO_HOLE
        if size >= SMALLEST_HOLE:
            region = regions[count]
            region.mass, region.x, region.y = (
                hundredths(mass),
                cells[0, best],
                cells[1, best],
            )
            region.worth, region.aim_x, region.aim_y = usable[aim], cells[0, aim], cells[1, aim]
            region.parent, region.entered = NOBODY, False
            count += 1
    return count


@part()
def link_regions(labels: Labels, before: Labels, count: int, count_before: int, regions: Records) -> None:
    """Pair holes with those of the last tick, one to one, the greatest overlap first."""
    overlap = np.zeros((count + 1, count_before + 1), np.int16)
    for cell in range(len(labels)):
        if labels[cell]:
            overlap[labels[cell], before[cell]] += 1
    while True:
        most = child = parent = 0
        for hole in range(1, count + 1):
            for old in range(1, count_before + 1):
                if overlap[hole, old] > most and regions[hole - 1].parent == NOBODY:
                    most, child, parent = overlap[hole, old], hole, old
        if not most:
            return
        regions[child - 1].parent = parent - 1
        for hole in range(1, count + 1):
            overlap[hole, parent] = 0


@routine
def cell_at(cells: Floats, x: float, y: float) -> int:
    row, column = np.floor(x - cells[0, 0] + 0.5), np.floor(y - FIRST_Y + 0.5)
    inside = 0 <= row < cells.shape[1] // COLUMNS and 0 <= column < COLUMNS
    return int(row) * COLUMNS + int(column) if inside else OFF_GRID
