"""The last few seconds of play, as the action detectors see them.

A history is a row of moments, one tick apart, that slides along with play. The detectors judge the moment at
NOW, so they see what led up to it and what came of it. Spots and velocities are complex numbers, x + iy, in
the attack frame with the origin at the hoop. Before and after a run of live play, moments are blank.
"""

import itertools
import math

import numpy as np

from weakside.kernels.records import DEFENSE, NOBODY, OFFENSE, ON_COURT, Record, Records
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
        ("half_court", "?"),
        ("ball_height", "f4"),
        ("at", "c8", (2, ON_COURT)),
        ("velocity", "c8", (2, ON_COURT)),
    ],
    align=True,
)
BLANK = np.zeros(1, MOMENT)
for _field in ("time", "game_clock", "space", "space_holes", "ball_height", "at", "velocity"):
    BLANK[_field] = np.nan
BLANK["handler"] = NOBODY

# A defender stands at about this mix of his man, the ball and the hoop (Franks and others, 2015).
TOWARD_MAN, TOWARD_BALL = 0.62, 0.11
MEMORY = 0.6  # the share of the matchups' cost that is carried from one tick to the next
PAIRINGS = np.array(list(itertools.permutations(range(ON_COURT))))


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
def match_up(moment: Record, ball: complex, cost: Records) -> None:
    """Pair defenders with attackers, one to one, by how well each has lately stood where that guard would."""
    for attacker in range(ON_COURT):
        man = moment.at[OFFENSE, attacker]
        post = TOWARD_MAN * man + TOWARD_BALL * (man if math.isnan(ball.real) else ball)
        for defender in range(ON_COURT):
            miss = length(moment.at[DEFENSE, defender] - post) + apart(moment, attacker, DEFENSE, defender)
            if not math.isnan(miss):
                cost[attacker, defender] = MEMORY * cost[attacker, defender] + miss * miss
    least, best = np.inf, 0
    for pairing in range(len(PAIRINGS)):
        total = 0.0
        for attacker in range(ON_COURT):
            total += cost[attacker, PAIRINGS[pairing, attacker]]
        if total < least:
            least, best = total, pairing
    for attacker in range(ON_COURT):
        moment.guard[attacker] = PAIRINGS[best, attacker]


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
