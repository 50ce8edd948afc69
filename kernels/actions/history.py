"""The last few seconds of play, as the action detectors see them.

A history is a row of moments, one tick apart, that slides along with play. The detectors judge the moment at
NOW, so they see what led up to it and what came of it. Spots and velocities are complex numbers, x + iy, in
the attack frame with the origin at the hoop. Before and after a run of live play, moments are blank.
"""

import math

import numpy as np

from weakside.kernels.records import NOBODY, OFFENSE, ON_COURT, Record, Records
from weakside.kernels.routine import routine

NOW = 12  # ticks of the past that are kept: 2.4 s
AHEAD = 10  # ticks that a moment waits to be judged: 2 s
NEWEST = NOW + AHEAD

MOMENT = np.dtype(
    [
        ("time", "f8"),
        ("game_clock", "f8"),
        ("space", "f8"),
        ("space_holes", "f8"),
        ("chance", "i8"),
        ("handler", "i8"),  # a slot, or NOBODY
        ("guard", "i8", (ON_COURT,)),  # for each attacker, the slot of his defender
        ("helper", "i8"),  # a slot of the defense, or NOBODY
        ("half_court", "?"),
        ("early", "?"),  # in the first seconds of a possession
        ("passed", "?"),  # the handler had the ball from a teammate
        ("held", "i8"),  # ticks since he got it
        ("catch_distance", "f4"),  # his from the rim then
        ("ball_distance", "f4"),
        ("ball_height", "f4"),
        ("at", "c8", (2, ON_COURT)),
        ("velocity", "c8", (2, ON_COURT)),
    ],
    align=True,
)
BLANK = np.zeros(1, MOMENT)
for _field in (
    "time",
    "game_clock",
    "space",
    "space_holes",
    "ball_distance",
    "ball_height",
    "at",
    "velocity",
):
    BLANK[_field] = np.nan
BLANK["handler"] = BLANK["helper"] = NOBODY

PASS_FLIGHT = 7  # ticks, at most


@routine
def length(vector: complex) -> float:
    return math.sqrt(vector.real * vector.real + vector.imag * vector.imag)


@routine
def apart(moment: Record, attacker: int, side: int, other: int) -> float:
    """Feet from an attacker to another player; NaN if either is unknown."""
    return length(moment.at[OFFENSE, attacker] - moment.at[side, other])


@routine
def from_rim(moment: Record, attacker: int) -> float:
    return length(moment.at[OFFENSE, attacker])


@routine
def speed(moment: Record, attacker: int) -> float:
    return length(moment.velocity[OFFENSE, attacker])


@routine
def last_handler(history: Records, before: int, reach: int) -> int:
    """The latest moment with a handler, among the `reach` that come before `before`; else NOBODY."""
    for when in range(before - 1, before - 1 - reach, -1):
        if history[when].handler != NOBODY:
            return when
    return NOBODY


@routine
def guard_before(history: Records, attacker: int) -> int:
    """His defender 0.6 s before now, when an action has not yet mixed the matchups up."""
    when = NOW - 3
    while math.isnan(history[when].time):
        when += 1
    return int(history[when].guard[attacker])


@routine
def holds_until(history: Records, attacker: int) -> int:
    """The last moment of an attacker's unbroken hold on the ball from now on."""
    when = NOW
    while when < NEWEST and history[when + 1].handler == attacker:
        when += 1
    return when
