"""The first step: readings go into a batch, with what needs no net and no field."""

import math

from weakside.kernels.actions.assignments import assign
from weakside.kernels.actions.double_teams import watch_handler
from weakside.kernels.compile import kernel
from weakside.kernels.features.shooters import follow_reading
from weakside.kernels.records import NOBODY, ON_COURT, Record, Records
from weakside.kernels.rounding import hundredths
from weakside.kernels.routine import routine


@routine
def outline(row: Record) -> None:
    """The scene as events give it: back in fixed court coordinates, and rounded."""
    reading, scene, facts = row.reading, row.scene, row.facts
    turn, there = -scene.direction, 0
    facts.kind, facts.period = reading.kind, reading.period
    facts.time, facts.game_clock = reading.time, reading.game_clock
    facts.scene_time, facts.scene_clock = scene.time, scene.game_clock
    facts.possession, facts.chance = scene.possession, scene.chance
    facts.offense, facts.direction, facts.handler = scene.offense, scene.direction, scene.handler
    facts.home_score, facts.away_score = scene.score[0], scene.score[1]
    facts.shot_clock, facts.half_court = hundredths(scene.shot_clock), scene.half_court
    facts.ball_x, facts.ball_y = hundredths(turn * scene.ball[0]), hundredths(turn * scene.ball[1])
    facts.ball_z, facts.exact = hundredths(scene.ball[2]), True
    for side in range(2):
        for slot in range(ON_COURT):
            if scene.player[side, slot] != NOBODY:
                row.x[there] = hundredths(turn * scene.xy[side, slot, 0])
                row.y[there] = hundredths(turn * scene.xy[side, slot, 1])
                row.vx[there] = hundredths(turn * scene.velocity[side, slot, 0])
                row.vy[there] = hundredths(turn * scene.velocity[side, slot, 1])
                row.error[there] = hundredths(scene.error[side, slot])
                row.detected[there] = scene.extrapolated[side, slot] == 0
                facts.exact &= row.detected[there] != 0 and math.isnan(row.error[there])
                there += 1


@kernel(_nrt=False)
def take_readings(
    batches: Records,
    start: int,
    stop: int,
    games: Records,
    readings: Records,
    scenes: Records,
    shooters: Records,
    seen: Records,
) -> None:
    """Fill the rows from `start` to `stop` from a game's next readings. Row 0 begins a new batch."""
    batch, game = batches[0], games[0]
    if start == 0:
        batch.hole_count = batch.defense_count = 0
    for index in range(start, stop):
        row = batch.rows[index]
        row.court, row.reading, row.scene = game.court, readings[index - start], scenes[index - start]
        outline(row)
        reading, scene, carried = row.reading, row.scene, game.carried
        follow_reading(row.profiles, game.court, reading, scene, shooters, seen, game.types, game.newcomer)
        assign(row.facts, reading.kind, scene, game.court.hoop_x, carried.following)
        for attacker in range(ON_COURT):
            row.guards[attacker] = ON_COURT + carried.following.guard[attacker]
        watch_handler(row.facts, reading.kind, scene, carried.advised)


@kernel(_nrt=False)
def take_outlines(batches: Records, readings: Records, scenes: Records) -> None:
    """Only what the plays need: training reads games before it has any net."""
    for index in range(len(readings)):
        row = batches[0].rows[index]
        row.reading, row.scene = readings[index], scenes[index]
        row.facts.nearest = NOBODY
        outline(row)
