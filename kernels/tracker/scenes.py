"""Writing down scenes and readings."""

import math

from weakside.kernels.records import NOBODY, OFFENSE, ON_COURT, Record
from weakside.kernels.routine import routine
from weakside.kernels.tracker.history import newest, sample, slot_of
from weakside.kernels.tracker.motion import fit_motion


@routine
def describe(state: Record, scene: Record, frame: int, offense: int, direction: int) -> None:
    """Fill a scene from a frame of the history, turned so that `offense` attacks −x. It has no handler."""
    row = sample(state, frame)
    turn = -direction
    scene.time, scene.elapsed, scene.period = row.time, row.elapsed, row.period
    scene.game_clock, scene.shot_clock = row.game_clock, row.shot_clock
    scene.score[0], scene.score[1] = row.score[0], row.score[1]
    scene.possession, scene.run, scene.offense, scene.direction = (
        state.possession,
        state.run,
        offense,
        direction,
    )
    scene.chance, scene.chance_time = min(row.chance, state.chance), row.chance_time
    scene.handler, scene.touch, scene.dribbles, scene.touch_time = NOBODY, 0, 0, 0.0
    scene.ball[0], scene.ball[1], scene.ball[2] = turn * row.ball[0], turn * row.ball[1], row.ball[2]
    half_court = scene.ball[0] < 0
    for role in range(2):
        side = offense if role == OFFENSE else 1 - offense
        for slot in range(ON_COURT):
            player = row.player[side, slot]
            vx, vy, ax, ay = fit_motion(state, frame, side, player)
            scene.player[role, slot] = player
            scene.xy[role, slot, 0] = turn * row.xy[side, slot, 0]
            scene.xy[role, slot, 1] = turn * row.xy[side, slot, 1]
            scene.velocity[role, slot, 0], scene.velocity[role, slot, 1] = turn * vx, turn * vy
            scene.acceleration[role, slot, 0], scene.acceleration[role, slot, 1] = turn * ax, turn * ay
            scene.error[role, slot] = row.error[side, slot]
            scene.extrapolated[role, slot] = row.extrapolated[side, slot]
            if scene.xy[role, slot, 0] >= 0:
                half_court = False
    scene.half_court = half_court


@routine
def give_ball(scene: Record, touch: Record) -> None:
    scene.handler = slot_of(scene, OFFENSE, touch.player)
    scene.touch, scene.dribbles = touch.number, touch.dribbles
    scene.touch_time = max(0.0, scene.elapsed - touch.start)


@routine
def report(state: Record, out: Record, kind: int) -> Record:
    """The next reading, blank. The caller fills it and its scene."""
    row = newest(state)
    reading = out.readings[out.count]
    out.count += 1
    reading.kind, reading.time, reading.game_clock, reading.period = (
        kind,
        row.time,
        row.game_clock,
        row.period,
    )
    reading.end_time = reading.end_clock = reading.duration = math.nan
    reading.outcome = reading.target = reading.receiver = reading.player = NOBODY
    reading.value = reading.dribbles = 0
    reading.success = False
    return reading


@routine
def reported_scene(out: Record) -> Record:
    return out.scenes[out.count - 1]
