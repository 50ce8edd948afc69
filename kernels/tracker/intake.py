"""From a raw frame to a clean sample: five a side, cuts noticed, spikes left out."""

import math

import numpy as np
from numpy.typing import NDArray

from weakside.kernels.records import MAX_PLAYERS, NOBODY, ON_COURT, Record
from weakside.kernels.routine import routine
from weakside.kernels.tracker.history import newest, sample, slot_of

Codes = NDArray[np.int32]

CUT_SECONDS = 0.5  # a longer silence is a cut...
CUT_STEPS = 2.5  # ...unless the feed is so slow that it is only a frame or two
SLOWEST_STEP = 0.6  # feeds run at 2 Hz or more
PLAYER_SPEED_LIMIT = 40.0  # ft/s: the fastest sprint is under 30
BALL_SPEED_LIMIT = 120.0  # ft/s: the hardest pass is about 60
JITTER = 0.7  # ft that a position may wander between frames, whatever the rate
COAST_SECONDS = 0.3  # a position that stays impossible for longer is where he really is
BALL_DOUBT_SECONDS = 0.1
OFF_THE_MAP = 150.0  # ft from centre court: no arena floor is that large
LOST_BALL_DEPTH = -8.0  # ft: providers park an unseen ball at −10, while noise reaches −6.4


@routine
def elapsed_at(state: Record, time: float) -> float:
    """Whole milliseconds, so that moving the origin of `time` changes nothing.

    Rounding just off the half keeps steps such as 62.5 ms away from the edge.
    """
    return math.floor(float(time - state.origin) * 1000 + 0.507) / 1000


@routine
def on_the_map(x: float, y: float) -> bool:
    return abs(x) < OFF_THE_MAP and abs(y) < OFF_THE_MAP


@routine
def too_far(before: Record, side: int, slot: int, x: float, y: float, seconds: float) -> bool:
    error = before.error[side, slot]
    allowed = PLAYER_SPEED_LIMIT * seconds + JITTER + (error if error > 0 else 0.0)
    return bool((x - before.xy[side, slot, 0]) ** 2 + (y - before.xy[side, slot, 1]) ** 2 > allowed**2)


@routine
def is_cut(state: Record, frame: Record, codes: Codes) -> bool:
    """Whether play was skipped before this frame: a silence, a new period, or most players jumping."""
    before = newest(state)
    seconds = elapsed_at(state, frame.time) - before.elapsed
    if seconds > max(CUT_SECONDS, CUT_STEPS * state.frame_step):
        return True
    if frame.period != before.period and frame.period > 0 and before.period > 0:
        return True
    seen = jumped = 0
    for side in range(2):
        for index in range(MAX_PLAYERS):
            if codes[side, index] == NOBODY:
                break
            slot = slot_of(before, side, codes[side, index])
            x, y = frame.xy[side, index, 0], frame.xy[side, index, 1]
            if slot != NOBODY and on_the_map(x, y):
                seen += 1
                jumped += too_far(before, side, slot, x, y, seconds)
    return jumped >= 3 and 2 * jumped >= seen


@routine
def claim_to_play(state: Record, frame: Record, side: int, index: int, player: int) -> float:
    """Highest for those on the floor; among them, for those already playing, then the deepest in."""
    x, y = frame.xy[side, index, 0], frame.xy[side, index, 1]
    playing = state.count > state.first and slot_of(newest(state), side, player) != NOBODY
    if not on_the_map(x, y):
        return 4.0 if playing else -math.inf
    inside = min(state.court.half_length - abs(x), state.court.half_width - abs(y))
    return float(min(inside, 3.0) + 0.001 * inside + (4.0 if playing else 0.0))


@routine
def among_five(state: Record, frame: Record, codes: Codes, side: int, index: int) -> bool:
    if codes[side, ON_COURT] == NOBODY:
        return True
    claim = claim_to_play(state, frame, side, index, codes[side, index])
    ahead = 0
    for other in range(MAX_PLAYERS):
        if codes[side, other] != NOBODY and other != index:
            rival = claim_to_play(state, frame, side, other, codes[side, other])
            ahead += rival > claim or (rival == claim and other < index)
    return ahead < ON_COURT


@routine
def place_player(state: Record, row: Record, side: int, slot: int, player: int, x: float, y: float) -> bool:
    """Write where he is; through a spike or a blank he coasts on. False if there is no telling."""
    before = newest(state)
    was = slot_of(before, side, player) if state.count > state.first else NOBODY
    seconds = row.elapsed - before.elapsed
    seen = on_the_map(x, y)
    coasting = 0.0
    jumped = was == NOBODY
    if was != NOBODY and (not seen or too_far(before, side, was, x, y, seconds)):
        coasting = before.coasting[side, was] + seconds
        if coasting <= COAST_SECONDS:
            x, y, seen = before.xy[side, was, 0], before.xy[side, was, 1], True
            earlier = sample(state, max(state.count - 2, state.first))
            then = slot_of(earlier, side, player)
            if then != NOBODY and earlier.elapsed < before.elapsed and not before.jumped[side, was]:
                steps = seconds / (before.elapsed - earlier.elapsed)
                x += (x - earlier.xy[side, then, 0]) * steps
                y += (y - earlier.xy[side, then, 1]) * steps
        else:
            coasting, jumped = 0.0, True
    row.xy[side, slot, 0], row.xy[side, slot, 1] = x, y
    row.coasting[side, slot], row.jumped[side, slot] = coasting, jumped
    return seen


@routine
def place_ball(state: Record, row: Record, frame: Record) -> None:
    x, y, z = frame.ball[0], frame.ball[1], frame.ball[2]
    seen = on_the_map(x, y) and not z <= LOST_BALL_DEPTH and not z >= OFF_THE_MAP
    if seen and state.count > state.first:
        before = newest(state)
        seconds = row.elapsed - before.elapsed
        moved = math.sqrt((x - before.ball[0]) ** 2 + (y - before.ball[1]) ** 2)
        limit = BALL_SPEED_LIMIT * seconds + JITTER
        spike = moved > limit or abs(max(z, 0.0) - before.ball[2]) > limit
        state.ball_doubted = state.ball_doubted + seconds if spike else 0.0
        if 0 < state.ball_doubted <= BALL_DOUBT_SECONDS:
            x, y, z = before.ball[0], before.ball[1], before.ball[2]
    row.ball[0] = x if seen else math.nan
    row.ball[1] = y if seen else math.nan
    row.ball[2] = (0.0 if z < 0 else z) if seen else math.nan


@routine
def place_side(state: Record, row: Record, frame: Record, codes: Codes, side: int) -> None:
    slot = 0
    nearest, total_x = math.inf, 0.0
    for index in range(MAX_PLAYERS):
        player = codes[side, index]
        if player == NOBODY or slot == ON_COURT:
            break
        if among_five(state, frame, codes, side, index) and place_player(
            state, row, side, slot, player, frame.xy[side, index, 0], frame.xy[side, index, 1]
        ):
            x, y = row.xy[side, slot, 0], row.xy[side, slot, 1]
            error = frame.error[side, index]
            row.player[side, slot] = player
            row.error[side, slot] = 0.0 if error < 0 else error if error < OFF_THE_MAP else math.nan
            row.extrapolated[side, slot] = frame.extrapolated[side, index]
            row.reach[side, slot] = math.sqrt((x - row.ball[0]) ** 2 + (y - row.ball[1]) ** 2)
            if row.reach[side, slot] < nearest:
                nearest = row.reach[side, slot]
            total_x += x
            slot += 1
    row.nearest[side] = nearest if nearest < math.inf else math.nan
    row.mean_x[side] = total_x / slot if slot else math.nan
    for empty in range(slot, ON_COURT):
        row.player[side, empty] = NOBODY
        row.xy[side, empty, 0] = row.xy[side, empty, 1] = math.nan
        row.error[side, empty] = row.reach[side, empty] = math.nan
        row.extrapolated[side, empty] = 0


@routine
def take_frame(state: Record, frame: Record, codes: Codes) -> None:
    row = sample(state, state.count)
    row.time, row.elapsed = frame.time, elapsed_at(state, frame.time)
    row.game_clock, row.shot_clock, row.period = frame.game_clock, frame.shot_clock, frame.period
    row.score[0], row.score[1] = frame.score[0], frame.score[1]
    if state.count > state.first:
        step = row.elapsed - newest(state).elapsed
        state.frame_step = min(SLOWEST_STEP, 0.7 * min(state.frame_step, 2 * step) + 0.3 * step)
    place_ball(state, row, frame)
    for side in range(2):
        place_side(state, row, frame, codes, side)
    state.count += 1
