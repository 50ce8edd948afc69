"""Which team has the ball. A classifier judges it, since a defender is often the nearest player to it."""

import math

from weakside.kernels.records import NOBODY, Record, Records
from weakside.kernels.routine import routine
from weakside.kernels.tracker.clocks import shot_clock_running
from weakside.kernels.tracker.ends import side_attacking
from weakside.kernels.tracker.examples import add, begin, keep
from weakside.kernels.tracker.forest import log_odds
from weakside.kernels.tracker.history import (
    NO_FRAME,
    frame_before,
    frame_near,
    hoop_distance,
    newest,
    sample,
)
from weakside.kernels.tracker.state import HAS_BALL

SHOT_CLOCK_FEATURES = 5  # the first ones: training hides them at times, for feeds that have no shot clock
SHOT_CLOCK_RUNNING, SINCE_SHOT_CLOCK_STARTED = 0, 2  # the features that labelling reads
LOOK_BACK = (0.0, 0.24, 0.6, 1.2, 2.4)
NEARER_SPANS = (0.5, 1.5, 5.0)
NEARER_LIMIT = 3.0  # ft
LONG_AGO = 12.0  # s
STUCK_SECONDS, STUCK_FEET = 6.0, 25.0


@routine
def weigh_nearness(state: Record, seconds: float) -> None:
    row = newest(state)
    margin = row.nearest[1] - row.nearest[0]
    if not math.isnan(margin):
        margin = max(-NEARER_LIMIT, min(NEARER_LIMIT, margin))
        for index in range(len(NEARER_SPANS)):
            share = seconds / (NEARER_SPANS[index] + seconds)
            state.home_nearer[index] += share * (margin - state.home_nearer[index])


@routine
def judge_offense(state: Record, out: Record, forest: Records) -> float:
    """Log odds that home has the ball. The question is put about the team that attacks the ball's half."""
    row = newest(state)
    now = row.elapsed
    place = row.mean_x[0] + row.mean_x[1] if math.isnan(row.ball[0]) else row.ball[0]
    end = 1 if place > 0 else -1
    side = side_attacking(state, end)
    sign = 1.0 if side == 0 else -1.0
    example = begin(out.example, HAS_BALL, row, side, NOBODY)

    # Now and then the table forgets to start the shot clock, and then it says nothing.
    waited = now - max(state.shot_clock_moved, state.shot_clock_reset, state.clock_started)
    overdue = waited > STUCK_SECONDS or abs(row.ball[0] - state.reset_x) > STUCK_FEET
    stuck = overdue and not shot_clock_running(state)
    known = math.nan if stuck or math.isnan(row.shot_clock) else 1.0
    add(example, known * shot_clock_running(state))
    add(example, known * (now - state.shot_clock_reset))
    add(example, known * (now - state.shot_clock_started))
    add(example, known * end * state.reset_x)
    add(example, known * end * state.started_x)

    add(example, min(now - state.clock_started, LONG_AGO))
    add(example, end * float(row.ball[0]))
    add(example, abs(float(row.ball[1])))
    add(example, hoop_distance(state, end, row.ball[0], row.ball[1]))
    add(example, min(now - state.at_rim[(1 + end) // 2], LONG_AGO))
    add(example, min(now - state.at_rim[(1 - end) // 2], LONG_AGO))
    for index in range(len(NEARER_SPANS)):
        add(example, sign * state.home_nearer[index])
    for seconds in LOOK_BACK:
        frame = frame_near(state, now - seconds)
        seen = math.nan if frame == NO_FRAME else 1.0
        then = sample(state, frame)
        add(example, seen * end * (row.ball[0] - then.ball[0]))
        add(example, seen * then.ball[2])
        add(example, seen * then.nearest[side])
        add(example, seen * (then.nearest[1 - side] - then.nearest[side]))
    then = sample(state, frame_before(state, now - 0.48))
    for team in (side, 1 - side):
        add(example, end * float(row.mean_x[team]))
        add(example, end * float(row.mean_x[team] - row.ball[0]))
        add(example, end * (row.mean_x[team] - then.mean_x[team]) / (now - then.elapsed))
    keep(out, example)
    return sign * log_odds(forest, HAS_BALL, example.features)
