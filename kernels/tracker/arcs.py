"""Finding each rise and fall of the ball that could be a shot."""

import math

from weakside.kernels.court import RIM_HEIGHT, RIM_RADIUS
from weakside.kernels.records import NOBODY, Record
from weakside.kernels.routine import routine
from weakside.kernels.tracker.history import frame_before, hoop_distance, newest, sample, slot_of
from weakside.kernels.tracker.state import NEVER, QUEUE

TURN = 0.35  # ft that the ball must rise or fall before it counts as having turned
LOWEST_PEAK = 6.8  # ft: a blocked layup gets no higher
SHOOTING_RANGE = 32.0  # ft; further out only a ball thrown over the rim's height counts
LONGEST_RISE = 1.6  # s
NET_HEIGHT, UNDER_NET = 8.8, 7.8  # ft
NET_FALL_SECONDS = 0.5
OUT_OF_REACH = 9.5  # ft
AT_RIM = 2.5  # ft from the middle of the hoop, with the ball out of reach
RELEASE_HEIGHT = 8.3  # ft
HIGHEST_CATCH = 11.8  # ft


@routine
def release_frame(state: Record, arc: Record) -> int:
    """Where the rising ball left the hand: at arm's height, or last within an arm of an attacker."""
    frame = int(arc.peak)
    while frame > arc.trough:
        row = sample(state, frame)
        if row.ball[2] <= RELEASE_HEIGHT and min(row.nearest[0], row.nearest[1]) < 3.0:
            break
        frame -= 1
    return frame


@routine
def lob_frame(state: Record, arc: Record, side: int, player: int) -> int:
    """The frame from the peak on in which a player is nearest to the ball while it is still high."""
    best, nearest = int(arc.peak), math.inf
    for frame in range(arc.peak, state.count):
        row = sample(state, frame)
        slot = slot_of(row, side, player)
        if slot == NOBODY or not row.ball[2] > OUT_OF_REACH:
            break
        if row.reach[side, slot] < nearest and row.ball[2] < HIGHEST_CATCH:
            best, nearest = frame, row.reach[side, slot]
    return best


@routine
def note_peak(state: Record) -> None:
    peak = sample(state, state.peak)
    x, y, z = peak.ball[0], peak.ball[1], peak.ball[2]
    in_range = hoop_distance(state, 1 if x > 0 else -1, x, y) < SHOOTING_RANGE
    if z > (LOWEST_PEAK if in_range else RIM_HEIGHT + 2) and state.arc_count < QUEUE:
        arc = state.arcs[state.arc_count]
        arc.trough = max(state.trough, frame_before(state, peak.elapsed - LONGEST_RISE))
        arc.peak, arc.landing, arc.since_rim = state.peak, NEVER, state.trough_since_rim
        state.arc_count += 1
        if z > OUT_OF_REACH and newest(state).ball[2] >= NET_HEIGHT:
            state.fell_wide = 0.0
    state.rising, state.trough = False, state.count - 1


@routine
def watch_ball(state: Record) -> None:
    frame = state.count - 1
    row, before = newest(state), sample(state, max(frame - 1, state.first))
    x, y, z, now = row.ball[0], row.ball[1], row.ball[2], row.elapsed
    distance = hoop_distance(state, 1 if x > 0 else -1, x, y)
    if math.isnan(z):
        if distance < AT_RIM:  # with no height it may have been a shot, and so is no pass
            state.at_rim[1 if x > 0 else 0] = now
        return
    if z > OUT_OF_REACH:
        state.ball_high = now
        if distance < AT_RIM:
            state.at_rim[1 if x > 0 else 0] = now
    if z < NET_HEIGHT <= before.ball[2] and now - state.ball_high < NET_FALL_SECONDS:
        state.fell_wide = distance
        if distance < RIM_RADIUS:
            state.through_net = now

    if state.rising:
        height = sample(state, state.peak).ball[2]
        if z > height:
            state.peak = frame
        elif z < height - TURN or now - sample(state, state.peak).elapsed > LONGEST_RISE:
            note_peak(state)
    if not state.rising:
        trough = sample(state, state.trough)
        if not z > trough.ball[2] or now - trough.elapsed > LONGEST_RISE or state.trough == frame:
            state.trough = frame
            state.trough_since_rim = now - max(state.at_rim[0], state.at_rim[1])
        elif z > trough.ball[2] + TURN:
            state.rising, state.peak = True, frame

    if z < UNDER_NET:
        for index in range(state.arc_count):
            arc = state.arcs[index]
            if arc.landing == NEVER:
                fall = before.ball[2] - z
                late = (UNDER_NET - z) / fall if before.ball[2] >= UNDER_NET else 0.0
                arc.landing = now - late * (now - before.elapsed)
