"""Space and holes at a game's ticks."""

import math

from weakside.kernels.batch.record import MOST_HOLES
from weakside.kernels.compile import kernel
from weakside.kernels.records import NOBODY, STOPPAGE, TICK, Record, Records
from weakside.kernels.rounding import thousandths
from weakside.kernels.routine import routine
from weakside.kernels.space.record import CELLS
from weakside.kernels.space.survey import survey_scene


@routine
def add_hole(batch: Record, row: Record, region: Record) -> None:
    hole, turn = batch.holes[batch.hole_count], -row.facts.direction
    batch.hole_count += 1
    row.facts.hole_count += 1
    facts = hole.facts
    facts.x, facts.y = turn * region.x, turn * region.y
    facts.aim_x, facts.aim_y = turn * region.aim_x, turn * region.aim_y
    facts.mass, facts.cutter, facts.entered, hole.worth = (
        region.mass,
        region.cutter,
        region.entered,
        region.worth,
    )
    facts.parent = region.parent if region.parent < MOST_HOLES else NOBODY
    facts.p_pass = facts.points = facts.epv = math.nan


@routine
def survey_tick(batch: Record, row: Record, carried: Record, survey: Record) -> None:
    """Games share the survey, so each brings its last holes and takes away its new ones."""
    facts, survey.count = row.facts, carried.hole_count
    for cell in range(CELLS if survey.count else 0):
        survey.labels[cell] = carried.labels[cell]
    in_holes, in_reach, for_ball = survey_scene(row.scene, survey)
    carried.hole_count = survey.count
    for cell in range(CELLS if survey.count else 0):
        carried.labels[cell] = survey.labels[cell]
    facts.space_holes, facts.space_open = thousandths(in_holes), thousandths(in_reach)
    facts.space, facts.space_ball = thousandths(facts.space_holes + facts.space_open), thousandths(for_ball)
    for number in range(min(survey.count, MOST_HOLES)):
        add_hole(batch, row, survey.regions[number])


@kernel(_nrt=False)
def find_holes(batches: Records, start: int, stop: int, games: Records, surveys: Records) -> None:
    batch, carried = batches[0], games[0].carried
    for index in range(start, stop):
        row = batch.rows[index]
        facts = row.facts
        facts.first_hole, facts.hole_count = batch.hole_count, 0
        facts.space = facts.space_holes = facts.space_open = facts.space_ball = math.nan
        if facts.kind == STOPPAGE:
            carried.hole_count = 0
        elif facts.kind == TICK:
            survey_tick(batch, row, carried, surveys[0])
