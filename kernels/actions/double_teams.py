"""The double-team rule of "The Advantage of Doubling", and the instants at which advice is due."""

import math

import numpy as np
from numpy.typing import NDArray

from weakside.kernels.compile import kernel
from weakside.kernels.records import DEFENSE, NOBODY, OFFENSE, ON_COURT, SHOT, TICK, Record, Records
from weakside.kernels.routine import routine

# The paper gives no radius, but doubles in 4.8% of half-court possessions. This one, in feet, does too.
RADIUS = 6.0
DECISION_SECONDS = 0.5
SLACK = 1e-3  # s: times are whole milliseconds

MOMENT = np.dtype(
    [
        ("elapsed", "f8"),
        ("touch", "i4"),
        ("handler", "i4"),
        ("open", "i4"),  # the slot that a double leaves open, or NOBODY with no double
        ("first_doubler", "i4"),
        ("second_doubler", "i4"),
        ("decides", "?"),  # the handler is at a decision point, or releasing a shot
        ("defends", "?"),  # the defense is at one
    ],
    align=True,
)
LAST_TOUCH, LAST_STEP, LAST_SECOND = range(3)  # of the advice so far


@routine
def gap(scene: Record, defender: int, attacker: int) -> float:
    dx = scene.xy[DEFENSE, defender, 0] - scene.xy[OFFENSE, attacker, 0]
    dy = scene.xy[DEFENSE, defender, 1] - scene.xy[OFFENSE, attacker, 1]
    return math.sqrt(dx * dx + dy * dy)


@routine
def gap_to_others(scene: Record, defender: int) -> float:
    """How far a defender is from the nearest attacker without the ball."""
    nearest = math.inf
    for attacker in range(ON_COURT):
        if attacker != scene.handler:
            nearest = min(nearest, gap(scene, defender, attacker))
    return nearest


@routine
def left_open(scene: Record, first: int, second: int) -> int:
    """The attacker who is left over when the other three defenders each take a man at the least distance."""
    open_slot, least = NOBODY, math.inf
    for matching in range(ON_COURT**3):
        taken, total, digits = 1 << scene.handler, 0.0, matching
        for defender in range(ON_COURT):
            if defender != first and defender != second:
                attacker, digits = digits % ON_COURT, digits // ON_COURT
                total += math.inf if taken >> attacker & 1 else gap(scene, defender, attacker)
                taken |= 1 << attacker
        for attacker in range(ON_COURT):
            if total < least and not taken >> attacker & 1:
                open_slot, least = attacker, total
    return open_slot


@routine
def in_play(scene: Record) -> bool:
    """Whether all ten players are seen, and one of them has the ball in the attacked half."""
    short = min(scene.player[OFFENSE, ON_COURT - 1], scene.player[DEFENSE, ON_COURT - 1]) == NOBODY
    return not short and scene.handler != NOBODY and bool(scene.xy[OFFENSE, scene.handler, 0] < 0)


@routine
def find_double(scene: Record) -> tuple[int, int, int]:
    """The slots of the attacker left open and of the two defenders; NOBODY with no double.

    Both are within the radius of the handler and of nobody else: a screen draws two men as well.
    """
    if not (scene.half_court and in_play(scene)):
        return NOBODY, NOBODY, NOBODY
    first = second = NOBODY
    for defender in range(ON_COURT):
        distance = gap(scene, defender, scene.handler)
        if distance <= RADIUS < gap_to_others(scene, defender):
            if first == NOBODY or distance < gap(scene, first, scene.handler):
                first, second = defender, first
            elif second == NOBODY or distance < gap(scene, second, scene.handler):
                second = defender
    if second == NOBODY:
        return NOBODY, NOBODY, NOBODY
    return left_open(scene, first, second), min(first, second), max(first, second)


@routine
def watch_handler(facts: Record, kind: int, scene: Record, last: NDArray[np.int64]) -> None:
    """Fill a MOMENT, or the like of it. Nothing is said of a scene that lacks a player."""
    facts.elapsed, facts.touch, facts.handler = scene.elapsed, scene.touch, scene.handler
    facts.open, facts.decides, facts.defends = NOBODY, kind == SHOT and in_play(scene), False
    if kind != TICK or not in_play(scene):
        return
    step = int((scene.touch_time + SLACK) / DECISION_SECONDS)
    facts.decides = scene.touch != last[LAST_TOUCH] or step != last[LAST_STEP]
    last[LAST_TOUCH], last[LAST_STEP] = scene.touch, step
    if scene.half_court:
        second = int(scene.elapsed + SLACK)
        facts.defends, last[LAST_SECOND] = second != last[LAST_SECOND], second
        facts.open, facts.first_doubler, facts.second_doubler = find_double(scene)


@kernel(_nrt=False)
def watch_game(readings: Records, scenes: Records, last: NDArray[np.int64], moments: Records) -> None:
    for index in range(len(scenes)):
        watch_handler(moments[index], readings[index].kind, scenes[index], last)
