"""Many ticks surveyed in one call, as the studies need them."""

import math

import numpy as np
from numpy.typing import NDArray

from weakside.kernels.compile import kernel
from weakside.kernels.lanes import WIDTH, every, greatest, if_less, largest, least, load, store, total
from weakside.kernels.records import DEFENSE, OFFENSE, ON_COURT, Floats, Record, Records
from weakside.kernels.routine import routine
from weakside.kernels.space.field import arrival, course_of, fill_field, near_cells
from weakside.kernels.space.grid import COLUMNS
from weakside.kernels.space.record import NO_HOLE
from weakside.kernels.space.regions import OFF_GRID, find_regions, forget_holes
from weakside.kernels.space.survey import can_have_holes, enter_scene, read_space

Indexes = NDArray[np.intp]

ZONES = 4
SUMMARY = np.dtype(
    [
        *((name, "f8") for name in ("space", "holes", "ball_aware")),
        *((name, "f8") for name in ("best", "largest", "count")),  # the best cell, and of the holes
        ("zones", "f8", (ZONES,)),  # the space in each
    ]
)


@routine
def _fill_certain_field(survey: Record) -> None:
    """`fill_field` with no uncertainty: the first to arrive takes the cell. With no momentum, the nearest."""
    cells, running = survey.rows * COLUMNS, survey.movement.momentum != 0
    for side in range(2):
        soonest = survey.teams[side].mean
        for cell in range(0, cells, WIDTH):
            store(soonest, cell, every(math.inf))
        for slot in range(ON_COURT):
            runner = survey.runners[side, slot]
            course, (near_from, near_to) = course_of(runner), near_cells(survey, runner)
            for cell in range(0, 0 if math.isnan(runner.x) else cells, WIDTH):
                x, y = load(survey.run_x, cell), load(survey.run_y, cell)
                if running:
                    own = arrival(course, x, y, near_from < cell < near_to)
                else:
                    own = (x - course[0]) * (x - course[0]) + (y - course[1]) * (y - course[1])
                store(soonest, cell, least(own, load(soonest, cell)))
    offense, defense = survey.teams[OFFENSE].mean, survey.teams[DEFENSE].mean
    for cell in range(0, cells, WIDTH):
        store(
            survey.field, cell, if_less(load(offense, cell), load(defense, cell), load(survey.value, cell), 0)
        )


@routine
def _summarise(survey: Record, zones: Floats, summary: Record) -> None:
    cells, best = survey.rows * COLUMNS, every(0)
    for cell in range(0, cells, WIDTH):
        best = greatest(load(survey.field, cell), best)
    summary.best, summary.count, summary.largest = largest(best), survey.count, 0.0
    for hole in range(survey.count):
        summary.largest = max(summary.largest, survey.regions[hole].mass)
    for zone in range(ZONES):
        space = every(0)
        for cell in range(0, cells, WIDTH):
            space = space + load(zones[zone], cell) * greatest(
                load(survey.field, cell) - survey.worthwhile, 0
            )
        summary.zones[zone] = total(space)


@kernel(_nrt=False)
def survey_rows(
    scenes: Records, rows: Indexes, surveys: Records, zones: Floats, asked: Indexes, summaries: Records
) -> None:
    """Fill in a SUMMARY for each of `scenes[rows]` that has five defenders; with no `zones`, only its space.

    `zones` is (ZONES, CELLS), of ones and zeros. The cells in `asked` are replaced by their holes' labels.
    """
    survey = surveys[0]
    certain = not (survey.movement.indecision or survey.movement.growth or survey.movement.error_cost)
    for index in range(len(rows)):
        scene, summary = scenes[rows[index]], summaries[index]
        if not enter_scene(scene, survey):
            continue
        if certain:
            _fill_certain_field(survey)
        else:
            fill_field(survey)
        summary.holes, in_reach, summary.ball_aware = read_space(scene, survey)
        summary.space = summary.holes + in_reach
        if len(zones):
            forget_holes(survey)
            if can_have_holes(scene):
                find_regions(survey, 0)
            _summarise(survey, zones, summary)
            for at in range(asked.shape[1]):
                cell = asked[index, at]
                asked[index, at] = NO_HOLE if cell == OFF_GRID else survey.labels[cell]
