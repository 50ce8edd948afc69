"""What the classifiers are told about a loss of the ball: how play ended, and how it went on.

The first part is noted when live play stops, since a stoppage can outlast the history.
"""

import math

from weakside.kernels.court import RIM_HEIGHT
from weakside.kernels.records import MADE, NOBODY, ON_COURT, Record
from weakside.kernels.routine import routine
from weakside.kernels.tracker.contact import (
    NOT_AT_ALL,
    STEP,
    add_collision,
    add_margins,
    add_spells,
    change_of_grip,
    reach_at,
)
from weakside.kernels.tracker.examples import add, begin
from weakside.kernels.tracker.history import ball_at, frame_before, hoop_distance, newest, sample
from weakside.kernels.tracker.inbound import add_inbound
from weakside.kernels.tracker.scenes import describe
from weakside.kernels.tracker.state import IS_LOSER, IS_TURNOVER

LAST_SECONDS = 4.8  # of live play, in which the ball was lost
BEFORE_THE_END = (0.0, 0.36, 0.72, 1.2, 1.8, 2.6)
TOLD_TO_ALL = 14  # of the team's features: the whistle, the shot clock and the ball's last flight
SPANS = (1.2, 2.4, LAST_SECONDS)
LONG_AGO = 15.0  # s
LONGEST_HIDDEN = 1.5  # s of the last ones: a shot could have been taken meanwhile
EXPIRED = 0.3  # s on the shot clock
OVERRUN_SECONDS = 0.45  # of play with the shot clock at zero: a ball that met the rim would have reset it
BEFORE_THE_WHISTLE = (0.0, 0.48, 0.96, 1.44, 1.92)
FLAT = 0.5  # ft: a ball whose height varies less has none in this feed


@routine
def add_flight(state: Record, example: Record, end: float, seconds: float) -> float:
    """The ball's extremes over the last `seconds`. Returns for how long it had no height."""
    high, low, rim, outside, speed, hidden = -math.inf, math.inf, math.inf, -math.inf, 0.0, 0.0
    before = sample(state, frame_before(state, end))
    for look in range(int(seconds / STEP)):
        row = sample(state, frame_before(state, end - look * STEP + 0.01))
        x, y, z = row.ball[0], row.ball[1], row.ball[2]
        if math.isnan(z):
            hidden += STEP
            continue
        high, low = max(high, z), min(low, z)
        rim = min(rim, math.hypot(hoop_distance(state, state.direction, x, y), z - RIM_HEIGHT))
        outside = max(outside, abs(x) - state.court.half_length, abs(y) - state.court.half_width)
        moved = math.hypot(x - before.ball[0], y - before.ball[1]) / (before.elapsed - row.elapsed)
        speed, before = moved if moved > speed else speed, row
    for value in (high, rim, outside, speed):
        add(example, value if hidden < seconds - 2 * STEP else math.nan)
    return hidden if high - low > FLAT else seconds


@routine
def add_teams(state: Record, example: Record, row: Record, side: int) -> None:
    """How far up the floor each team is, and how fast it is going there."""
    then = sample(state, frame_before(state, row.elapsed - 0.48))
    for team in (side, 1 - side):
        add(example, state.direction * float(row.mean_x[team]))
        add(example, state.direction * (row.mean_x[team] - then.mean_x[team]) / (row.elapsed - then.elapsed))


@routine
def note_losers(state: Record, row: Record, given_up: float, taken: float) -> None:
    side, end, players = state.offense, row.elapsed, state.loss.players
    touch = state.touches[max(state.touch_count - 1, 0)]
    for slot in range(ON_COURT):
        example = begin(players[slot], IS_LOSER, row, side, row.player[side, slot])
        state.loss.held[slot] = add_spells(state, example, end, end - LAST_SECONDS)
        for seconds in BEFORE_THE_END:
            add(example, reach_at(state, example, end - seconds, end))
        add_spells(state, example, taken, taken - LAST_SECONDS / 2)
        for elapsed in (given_up - 0.96, given_up - 0.48, given_up, (given_up + taken) / 2, taken):
            add(example, reach_at(state, example, elapsed, end))
        last, seconds_held = NOT_AT_ALL, 0.0
        for look in range(int(LAST_SECONDS / STEP)):
            if sample(state, frame_before(state, end - look * STEP + 0.01)).holder == example.player:
                last, seconds_held = min(last, look * STEP), seconds_held + STEP
        add(example, last)
        add(example, -seconds_held)
    add_margins(players)
    last_holder = 0
    for slot in range(ON_COURT):
        last_holder = slot if state.loss.held[slot] < state.loss.held[last_holder] else last_holder
    for slot in range(ON_COURT):
        example, released = players[slot], end - state.loss.held[slot]
        first = example.feature_count
        x, y, z = ball_at(state, released)
        next_x, next_y, next_z = ball_at(state, min(released + 0.36, end))
        add(example, z)
        add(example, math.hypot(next_x - x, next_y - y))
        for seconds in (-0.6, 0.24, 0.6):
            add(example, reach_at(state, example, released + seconds, end))
        add(example, float(sample(state, frame_before(state, released)).nearest[1 - side]))
        own = state.touch_count > 0 and touch.player == example.player
        add(example, touch.last_held - touch.start if own else -1.0)
        add(example, touch.dribbles if own else -1.0)
        from_hoop = hoop_distance(state, state.direction, x, y)
        add(example, from_hoop)
        add(example, hoop_distance(state, state.direction, next_x, next_y) - from_hoop)
        add(example, next_z)
        add(example, end - released)
        x, y = row.xy[side, slot, 0], row.xy[side, slot, 1]
        add(example, hoop_distance(state, state.direction, x, y))
        add(example, max(abs(x) - state.court.half_length, abs(y) - state.court.half_width))
        add(example, given_up - released)
        if slot == last_holder:  # how the ball left him tells a pass from a shot
            for feature in range(first, example.feature_count):
                add(state.loss.team, example.features[feature])
        for seconds in BEFORE_THE_WHISTLE:
            add_collision(state, example, end - seconds)
        add(example, end - taken)
        add(example, taken - given_up)
        for feature in range(TOLD_TO_ALL):
            add(example, state.loss.team.features[feature])


@routine
def note_loss(state: Record, stopped: bool) -> None:
    """Describe the end of this run of live play, in case it proves to be the possession's last."""
    loss, side, direction = state.loss, state.offense, state.direction
    row = sample(state, frame_before(state, state.last_live))
    end, sign = row.elapsed, 1.0 if side == 0 else -1.0
    loss.stopped, loss.player, loss.kind = stopped, NOBODY, NOBODY
    example = begin(loss.team, IS_TURNOVER, row, side, NOBODY)
    add(example, 1.0 * loss.stopped)
    left = math.nan  # on the shot clock at the end, had the table not reset it early
    for seconds in (0.0, 1.0, 2.5):
        shot_clock = sample(state, frame_before(state, end - seconds)).shot_clock
        add(example, shot_clock)
        if shot_clock - seconds < left or math.isnan(left):
            left = shot_clock - seconds
    add(example, left)
    loss.expired = left < EXPIRED and end - max(state.shot_clock_moved, state.shot_clock_reset) < LAST_SECONDS
    at_zero = row.shot_clock == sample(state, frame_before(state, end - OVERRUN_SECONDS)).shot_clock == 0
    loss.overran = stopped and loss.expired and at_zero
    hidden = 0.0
    for seconds in SPANS:
        hidden = add_flight(state, example, end, seconds)
    loss.seen = hidden < LONGEST_HIDDEN
    add(example, min(end - state.shot_clock_reset, LONG_AGO))
    add(example, min(row.game_clock, 30.0))
    for since in (state.possession_scene.elapsed, state.run_start, state.chance_start, state.miss.release):
        add(example, min(end - since, LONG_AGO))
    for since in (state.at_rim[(1 + direction) // 2], state.at_rim[(1 - direction) // 2], state.ball_high):
        add(example, min(end - since, LONG_AGO))
    add(example, min(end - state.through_net, LONG_AGO))
    add(example, min(end - state.near_shot, LONG_AGO))
    add(example, state.near_shot_odds if end - state.near_shot < LAST_SECONDS else 0.0)
    add(example, min(state.touch_number - state.first_touch, 5))
    touch = state.touches[max(state.touch_count - 1, 0)]
    released = touch.last_held if state.touch_count else math.nan
    add(example, end - released)
    add(example, released - touch.start)
    for seconds in (0.0, 0.6, 1.2, 2.4):
        then = sample(state, frame_before(state, end - seconds))
        add(example, direction * float(then.ball[0]))
        add(example, abs(float(then.ball[1])))
        add(example, float(then.ball[2]))
        add(example, float(then.nearest[side]))
        add(example, float(then.nearest[1 - side]))
        add(example, sign * then.lean)
    add_teams(state, example, row, side)
    given_up, taken = change_of_grip(state, side, end - LAST_SECONDS, end)
    add(example, end - taken)
    add(example, taken - given_up)
    for elapsed in (given_up, (given_up + taken) / 2, taken):
        x, y, z = ball_at(state, elapsed)
        add(example, hoop_distance(state, direction, x, y))
        add(example, z)
    add_flight(state, example, taken, max(taken - given_up, 0.0) + 4 * STEP)
    note_losers(state, row, given_up, taken)
    lost = end if loss.stopped else max(given_up, taken - 1.0)
    describe(state, loss.scene, frame_before(state, lost), side, direction)


@routine
def add_restart(state: Record, example: Record) -> None:
    """How the other team came to have the ball."""
    row, side, direction = newest(state), state.offense, state.direction
    add(example, 1.0 * row.clock_running)
    add(example, state.last_play_clock - row.game_clock)
    add(example, state.clock_skipped)
    add_inbound(state, example)
    add(example, row.shot_clock)
    add(example, float(row.lean if side == 0 else -row.lean))
    add(example, direction * float(row.ball[0]))
    add(example, abs(float(row.ball[1])))
    add_teams(state, example, row, side)
    add(example, 1.0 * state.miss.open + (state.miss.open and state.miss.free_throw))
    add(example, min(row.elapsed - state.miss.landing, LONG_AGO) if not state.loss.stopped else math.nan)
    add(example, 1.0 * (state.last_result == MADE))
    add(example, 1.0 * (state.chance > state.miss.chance))
