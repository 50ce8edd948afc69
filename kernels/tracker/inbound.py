"""Where play went on after a whistle, which tells what the whistle was for.

The clock starts with the ball in court, but its thrower is still near the line: under the basket after free
throws, level with the free-throw line after a violation or a charge, and wherever the ball went out.
"""

import math

from weakside.kernels.records import NOBODY, Record
from weakside.kernels.routine import routine
from weakside.kernels.tracker.examples import add
from weakside.kernels.tracker.history import frame_before, nearest_to, newest, sample

FAR_BEYOND = 1000.0  # ft: whoever is nearest to there is nearest to that baseline


@routine
def add_inbound(state: Record, example: Record) -> None:
    """The team that had the ball is still `state.offense`, and the other one inbounds."""
    row = sample(state, frame_before(state, state.clock_started))
    court, direction, side = state.court, state.direction, 1 - state.offense
    seen = 1.0 if state.loss.stopped and newest(state).clock_running else math.nan
    add(example, seen * direction * state.restart[0])
    add(example, seen * abs(state.restart[1]))
    last, _ = nearest_to(row, side, direction * FAR_BEYOND, 0.0, NOBODY)
    for slot in (last, nearest_to(row, side, direction * FAR_BEYOND, 0.0, last)[0]):
        add(example, seen * direction * row.xy[side, slot, 0])
        add(example, seen * abs(row.xy[side, slot, 1]))
    for team in (side, 1 - side):
        add(example, seen * nearest_to(row, team, direction * court.half_length, 0.0, NOBODY)[1])
    x, y = -direction * float(state.loss.scene.ball[0]), -direction * float(state.loss.scene.ball[1])
    sideline = math.copysign(court.half_width, y)
    for spot in (
        (direction * court.free_throw_x, sideline),
        (direction * court.free_throw_x, -sideline),
        (x, sideline),
        (math.copysign(court.half_length, x), y),
    ):
        add(example, seen * nearest_to(row, side, spot[0], spot[1], NOBODY)[1])
