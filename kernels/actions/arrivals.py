"""Cuts and fast breaks: a man, or the ball, gets there before the defense."""

import math

from weakside.kernels.actions.history import NOW, from_rim
from weakside.kernels.records import TICK_SECONDS, Records
from weakside.kernels.routine import routine

# Distances are in feet from the rim, and spans of time in ticks.
CUT_TO, CUT_GAIN, CUT_TIME = 12.0, 7.0, 8
BREAK_ARRIVES, BREAK_FROM = 35.0, 38.0
BREAK_PACE, BREAK_TIME = 13.0, 10  # ft/s of the ball toward the rim, and over how long


@routine
def is_cut(history: Records, receiver: int) -> bool:
    """He has just caught a pass near the rim, having run there without the ball."""
    now = history[NOW]
    if not (now.half_court and now.passed and history[NOW - 1].handler != receiver):
        return False
    there = from_rim(now, receiver)
    return there < CUT_TO and from_rim(history[NOW - CUT_TIME], receiver) - there > CUT_GAIN


@routine
def is_break(history: Records) -> bool:
    """Early in a possession, the ball has been pushed up the floor into shooting range."""
    now = history[NOW]
    if not (now.early and now.ball_distance < BREAK_ARRIVES):
        return False
    when = NOW - BREAK_TIME
    while math.isnan(history[when].ball_distance):
        when += 1
    start = history[when].ball_distance
    return bool(start > BREAK_FROM and start - now.ball_distance > BREAK_PACE * (NOW - when) * TICK_SECONDS)
