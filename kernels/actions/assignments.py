"""Who guards whom, who has come to help, and whether defenders follow their men or keep their places.

    cost[attacker, defender] = MEMORY × cost + (feet from that guard's usual spot + feet from the man)²

Defenders are paired with attackers, one to one, at the least total cost. Spots are complex numbers, x + iy,
in the attack frame with the origin at the hoop.
"""

import itertools
import math

import numpy as np
from numpy.typing import NDArray

from weakside.kernels.actions.history import length
from weakside.kernels.records import DEFENSE, NOBODY, OFFENSE, ON_COURT, SHOT, STOPPAGE, TICK, Record
from weakside.kernels.routine import routine

Slots = NDArray[np.int64]

# A defender stands at about this mix of his man, the ball and the hoop (Franks and others, 2015).
TOWARD_MAN, TOWARD_BALL = 0.62, 0.11
MEMORY = 0.65  # the share of the cost that is carried from one tick to the next
LOYALTY = 40.0  # off the cost of each pair that stands, so that two men who cross are not exchanged
PAIRINGS = np.array(list(itertools.permutations(range(ON_COURT))))

# Feet. A helper is near a handler who threatens the rim, and far from his own man.
HELP_WITHIN, HELP_NEAR, HELP_LEFT = 17.0, 5.5, 8.0
# A man without the ball who goes this far shows whether his defender comes along, by this share of the way.
CROSSING, FOLLOWS = 18.0, 0.25
SCREENED = 7.0  # ft from a teammate: defenders who exchange men there may be switching
SET_SECONDS = 1.0  # in the half court, before the defense is taken to be set

FOLLOWING = np.dtype(
    [
        ("player", "i4", (2, ON_COURT)),
        ("guard", "i8", (ON_COURT,)),
        ("cost", "f8", (ON_COURT, ON_COURT)),
        ("unset", "f8"),  # when the defense was last not set in the half court
        # Where each attacker and his defender were when his crossing began, and who that was.
        ("start", "c16", (2, ON_COURT)),
        ("follower", "i8", (ON_COURT,)),
        ("screened", "u1", (ON_COURT,)),
    ],
    align=True,
)
NOBODY_YET = np.zeros(1, FOLLOWING)
NOBODY_YET["player"] = NOBODY


@routine
def _spot(scene: Record, side: int, slot: int, hoop_x: float) -> complex:
    return complex(scene.xy[side, slot, 0] + hoop_x, scene.xy[side, slot, 1])


@routine
def _apart(scene: Record, attacker: int, side: int, other: int) -> float:
    dx = scene.xy[side, other, 0] - scene.xy[OFFENSE, attacker, 0]
    dy = scene.xy[side, other, 1] - scene.xy[OFFENSE, attacker, 1]
    return math.sqrt(dx * dx + dy * dy)


@routine
def _meet(state: Record, scene: Record) -> bool:
    """Whether the slots hold other players than before, in which case what they did is forgotten."""
    new = False
    for side in range(2):
        for slot in range(ON_COURT):
            new |= state.player[side, slot] != scene.player[side, slot]
            state.player[side, slot] = scene.player[side, slot]
    if new:
        state.unset = scene.elapsed
        for attacker in range(ON_COURT):
            for defender in range(ON_COURT):
                state.cost[attacker, defender] = 0.0
    return new


@routine
def _pair(state: Record, scene: Record, hoop_x: float) -> bool:
    """Whether any pair has changed. A missing player costs nothing, so he gets whoever is left over."""
    ball = complex(scene.ball[0] + hoop_x, scene.ball[1])
    for attacker in range(ON_COURT):
        man = _spot(scene, OFFENSE, attacker, hoop_x)
        post = TOWARD_MAN * man + TOWARD_BALL * (man if math.isnan(ball.real) else ball)
        for defender in range(ON_COURT):
            off = _spot(scene, DEFENSE, defender, hoop_x) - post
            miss = math.sqrt(off.real**2 + off.imag**2) + _apart(scene, attacker, DEFENSE, defender)
            if not math.isnan(miss):
                state.cost[attacker, defender] = MEMORY * state.cost[attacker, defender] + miss * miss
    least, best, changed = np.inf, 0, False
    for pairing in range(len(PAIRINGS)):
        total = 0.0
        for attacker in range(ON_COURT):
            total += state.cost[attacker, PAIRINGS[pairing, attacker]]
        if total < least:
            least, best = total, pairing
    for attacker in range(ON_COURT):
        defender = PAIRINGS[best, attacker]
        changed |= state.guard[attacker] != defender
        state.guard[attacker] = defender
        if not math.isnan(_apart(scene, attacker, DEFENSE, defender)):
            state.cost[attacker, defender] -= LOYALTY
    return changed


@routine
def _helper(state: Record, scene: Record) -> int:
    helper, nearest = NOBODY, HELP_NEAR
    for man in range(ON_COURT):
        defender = state.guard[man]
        gap = _apart(scene, scene.handler, DEFENSE, defender)
        if man != scene.handler and gap < nearest and _apart(scene, man, DEFENSE, defender) > HELP_LEFT:
            helper, nearest = defender, gap
    return helper


@routine
def _watch_crossings(state: Record, scene: Record, hoop_x: float, seen: Record) -> None:
    if not (scene.half_court and seen.whole):
        state.unset = scene.elapsed
    for man in range(ON_COURT):
        at = _spot(scene, OFFENSE, man, hoop_x)
        way = at - state.start[OFFENSE, man]
        squared = way.real**2 + way.imag**2
        afresh = scene.elapsed - state.unset <= SET_SECONDS or man == scene.handler
        for teammate in range(ON_COURT):
            took_his = teammate != man and state.guard[teammate] == state.follower[man]
            state.screened[man] |= took_his and _apart(scene, man, OFFENSE, teammate) < SCREENED
        if not afresh and squared > CROSSING**2:
            came = _spot(scene, DEFENSE, state.follower[man], hoop_x) - state.start[DEFENSE, man]
            if state.guard[man] == state.follower[man] and (came * way.conjugate()).real > FOLLOWS * squared:
                seen.followed += 1
            elif state.guard[man] != state.follower[man] and not state.screened[man]:
                seen.let_go += 1
            afresh = True
        if afresh:
            state.follower[man], state.screened[man] = state.guard[man], False
            state.start[OFFENSE, man] = at
            state.start[DEFENSE, man] = _spot(scene, DEFENSE, state.guard[man], hoop_x)


@routine
def assign(seen: Record, kind: int, scene: Record, hoop_x: float, state: Record) -> None:
    """Fill the `Facts` of guarding at a reading. At a tick, `state.guard` gets each attacker's defender."""
    seen.helper, seen.nearest, seen.followed, seen.let_go = NOBODY, NOBODY, 0, 0
    seen.from_rim = (
        math.nan if scene.handler == NOBODY else length(_spot(scene, OFFENSE, scene.handler, hoop_x))
    )
    seen.whole = min(scene.player[OFFENSE, ON_COURT - 1], scene.player[DEFENSE, ON_COURT - 1]) != NOBODY
    if kind == STOPPAGE:
        state.player[OFFENSE, 0] = NOBODY
    elif kind == SHOT:
        seen.room = math.inf
        for defender in range(ON_COURT):
            if _apart(scene, scene.handler, DEFENSE, defender) < seen.room:
                seen.nearest, seen.room = defender, _apart(scene, scene.handler, DEFENSE, defender)
    elif kind == TICK:
        seen.changed = _meet(state, scene)
        seen.changed |= _pair(state, scene, hoop_x)
        if seen.whole and seen.from_rim < HELP_WITHIN:
            seen.helper = _helper(state, scene)
        _watch_crossings(state, scene, hoop_x, seen)
