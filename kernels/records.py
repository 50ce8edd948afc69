"""The records that pass between kernels. Feet and seconds; an unknown float is NaN."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Records = NDArray[np.void]
Record = Any  # one element of `Records`, whose fields numba reads as attributes
Floats = NDArray[np.float32]

MAX_PLAYERS = 16  # a side; wearable systems also report the bench
ON_COURT = 5
OFFENSE, DEFENSE = 0, 1
NOBODY = -1
TICK_SECONDS = 0.2

# One tracking frame, in fixed court coordinates. The first index of a player's fields is home or away,
# and the second follows the frame's lineup, which is sorted by id.
FRAME = np.dtype(
    [
        ("time", "f8"),
        ("game_clock", "f8"),
        ("shot_clock", "f8"),
        ("period", "i4"),  # 0 when unknown
        ("lineup", "i4"),
        ("score", "i4", (2,)),  # -1 when unknown
        ("ball", "f4", (3,)),
        ("xy", "f4", (2, MAX_PLAYERS, 2)),
        ("error", "f4", (2, MAX_PLAYERS)),
        ("extrapolated", "u1", (2, MAX_PLAYERS)),
    ],
    align=True,
)

# What the tracker knew at one instant, in the attack frame. The first index of a player's fields is
# OFFENSE or DEFENSE, and the second is his slot: players in order of id, then any missing ones, whose
# `player` is NOBODY and whose position is NaN.
SCENE = np.dtype(
    [
        ("time", "f8"),  # the feed's
        ("elapsed", "f8"),  # since the game's first frame, in whole milliseconds: measure durations on this
        ("game_clock", "f8"),
        ("shot_clock", "f8"),
        ("period", "i4"),
        ("score", "i4", (2,)),
        ("possession", "i4"),
        ("chance", "i4"),  # from 1 within the possession
        ("run", "i4"),  # of unbroken live play: changes at every cut, dead ball and possession
        ("offense", "i4"),  # 0 home, 1 away
        ("direction", "i4"),  # +1 when the offense attacks +x of the fixed court
        ("handler", "i4"),  # a slot of the offense, or NOBODY
        ("touch", "i4"),  # numbers the handler's touch within the game
        ("dribbles", "i4"),  # in this touch so far
        ("touch_time", "f4"),
        ("chance_time", "f4"),
        ("half_court", "?"),  # the ball and all players are in the attacked half
        ("ball", "f4", (3,)),
        ("player", "i4", (2, ON_COURT)),  # a code: the engine keeps the list of ids
        ("xy", "f4", (2, ON_COURT, 2)),
        ("velocity", "f4", (2, ON_COURT, 2)),
        ("acceleration", "f4", (2, ON_COURT, 2)),
        ("error", "f4", (2, ON_COURT)),
        ("extrapolated", "u1", (2, ON_COURT)),
    ],
    align=True,
)

# The kinds of reading. A reading's scene is that of the instant it describes: the tick, the release of a
# pass or shot (whose handler is the passer or shooter), the start of a touch or possession, the landing
# of a miss, or the loss of the ball.
# LOST_BALL is a release that only a log could call a pass. It causes no event: the pass net learns from it.
TICK, POSSESSION_START, POSSESSION_END, TOUCH, PASS, SHOT, FREE_THROW, REBOUND, TURNED_OVER = range(9)
STOPPAGE, LOST_BALL = 9, 10

# How a touch, a possession or (for a stoppage) a run of live play ended.
OUTCOMES = (
    "pass",
    "shot",
    "made",
    "missed",
    "free_throws",
    "turnover",
    "dead_ball",
    "cut",
    "period_end",
    "loose_ball",
    "unknown",
)
PASSED, SHOT_TAKEN, MADE, MISSED, FREE_THROWS, TURNOVER, DEAD_BALL, CUT, PERIOD_END, LOOSE_BALL, UNKNOWN = (
    range(len(OUTCOMES))
)
TURNOVER_KINDS = ("bad_pass", "lost_ball", "shot_clock")
BAD_PASS, FUMBLE, SHOT_CLOCK_VIOLATION = range(3)

# Something the tracker concluded, at the frame that settled it.
READING = np.dtype(
    [
        ("time", "f8"),  # of that frame
        ("game_clock", "f8"),
        ("end_time", "f8"),  # of the touch, the pass's flight or the possession
        ("end_clock", "f8"),
        ("duration", "f8"),
        ("period", "i4"),
        ("kind", "i4"),
        ("outcome", "i4"),  # TOUCH, POSSESSION_END, STOPPAGE; TURNED_OVER: its kind, or NOBODY
        ("player", "i4"),  # REBOUND, TURNED_OVER: his code, or NOBODY
        ("target", "i4"),  # PASS: the slot that the ball's first moments of flight point at
        ("receiver", "i4"),  # PASS: the slot that caught it, or NOBODY
        ("value", "i4"),  # SHOT: 2 or 3; POSSESSION_END: points
        ("dribbles", "i4"),  # TOUCH
        ("success", "?"),  # PASS: completed; SHOT, FREE_THROW: made; REBOUND: offensive
    ],
    align=True,
)


def copied(records: Records, times: int = 1) -> Records:
    """By their bytes, which is many times faster than NumPy's way of copying field by field."""
    return np.frombuffer(bytearray(records.view(np.uint8).data) * times, records.dtype)
