"""Picks, handoffs and off-ball screens: the actions that take two attackers."""

import numpy as np

from weakside.kernels.actions.history import (
    NEWEST,
    NOW,
    apart,
    from_rim,
    guard_before,
    last_handler,
    length,
    speed,
)
from weakside.kernels.records import DEFENSE, NOBODY, OFFENSE, TICK_SECONDS, Records
from weakside.kernels.routine import routine

# Distances are in feet, speeds in ft/s, and spans of time in ticks.
CLOSEST_FOR = 5  # two players meet when they are closer than at any time this long before or after
PICK_APART = 9.0  # handler from screener
PICK_CONTACT = 5.7  # screener from the handler's defender, who may well be going under
PICK_SET_SPEED = 8.5  # loose, because a screener often slips away without stopping
PICK_USED = 6.0  # how far the handler goes
OUTSIDE = 12.0  # from the rim: nearer than this, teammates are close by accident
HANDOFF_APART, HANDOFF_FLIGHT = 6.2, 4
HANDOFF_CARRY, HANDOFF_SPEED = 10.0, 7.0  # how far the ball goes at most, and how fast the receiver comes by
HANDOFF_RANGE = 14.0, 36.0  # from the rim: further out, the ball is only being given to the point guard
# Away from the ball there is more traffic, so a screen has to be plainer to count.
SCREEN_APART, SCREEN_CONTACT, SCREEN_SET_SPEED = 6.5, 3.7, 3.5
CUT_SPEED, SCREEN_FROM_RIM = 7.0, 6.0
# Unless it gets its man the ball outside, which is evidence enough.
FREED_APART, FREED_CONTACT, FREED_SET_SPEED = 10.0, 8.0, 7.0


@routine
def _meet(history: Records, user: int, screener: int, within: float) -> bool:
    now = apart(history[NOW], user, OFFENSE, screener)
    if not now < within:
        return False
    for step in range(1, CLOSEST_FOR + 1):
        before, after = history[NOW - step], history[NOW + step]
        if apart(before, user, OFFENSE, screener) <= now or apart(after, user, OFFENSE, screener) < now:
            return False
    return True


@routine
def _screen(history: Records, screener: int, defender: int) -> tuple[float, float]:
    """How near the screener came to the defender around now, and how nearly he stood still."""
    contact = stillest = np.inf
    for when in range(NOW - 4, NOW + 3):
        contact = min(contact, apart(history[when], screener, DEFENSE, defender))
        stillest = min(stillest, speed(history[when], screener))
    return contact, stillest


@routine
def is_pick(history: Records, handler: int, screener: int) -> bool:
    """A teammate stands in the way of the handler's defender, and the handler goes past him."""
    if not (_meet(history, handler, screener, PICK_APART) and from_rim(history[NOW], handler) > OUTSIDE):
        return False
    if history[NOW].handler != handler and history[NOW + 2].handler != handler:  # he may be taking a handoff
        return False
    contact, stillest = _screen(history, screener, guard_before(history, handler))
    for when in range(NOW - HANDOFF_FLIGHT, NOW + 1):  # a handoff is a pick too only if the giver screens
        if history[when].handler == screener and not (
            contact < SCREEN_CONTACT and stillest < SCREEN_SET_SPEED
        ):
            return False
    travelled = 0.0
    for when in range(NOW - 2, NOW + 6):
        travelled += np.fmax(speed(history[when], handler), 0.0) * TICK_SECONDS
    return contact < PICK_CONTACT and stillest < PICK_SET_SPEED and travelled > PICK_USED


@routine
def handoff_from(history: Records, receiver: int) -> int:
    """The teammate who has just handed or pitched the ball to a receiver who runs past him, or NOBODY."""
    given = last_handler(history, NOW, HANDOFF_FLIGHT)
    if given == NOBODY or history[given].handler == receiver:
        return NOBODY
    giver = int(history[given].handler)
    carry = length(history[NOW].at[OFFENSE, receiver] - history[given].at[OFFENSE, giver])
    if not (HANDOFF_RANGE[0] < from_rim(history[NOW], receiver) < HANDOFF_RANGE[1] and carry < HANDOFF_CARRY):
        return NOBODY
    closest, fastest = np.inf, 0.0
    for when in range(given - 2, NOW + 3):
        closest = min(closest, apart(history[when], receiver, OFFENSE, giver))
        fastest = max(fastest, speed(history[when], receiver))
    return giver if closest < HANDOFF_APART and fastest > HANDOFF_SPEED else NOBODY


@routine
def _gets_the_ball(history: Records, cutter: int, screener: int) -> bool:
    """Whether he is about to catch a pass outside, from a third man."""
    for when in range(NOW, NEWEST + 1):
        if history[when].handler == screener:
            return False
        if history[when].handler == cutter:
            return bool(
                history[when].half_court
                and history[when].passed
                and from_rim(history[when], cutter) > OUTSIDE
            )
    return False


@routine
def is_off_ball_screen(history: Records, cutter: int, screener: int) -> bool:
    """Away from the ball, one attacker runs past another who stands in his defender's way."""
    if not (
        _meet(history, cutter, screener, FREED_APART) and from_rim(history[NOW], screener) > SCREEN_FROM_RIM
    ):
        return False
    for when in range(NOW - 3, NOW + 3):
        if history[when].handler == cutter or history[when].handler == screener:
            return False
    contact, stillest = _screen(history, screener, guard_before(history, cutter))
    cut = speed(history[NOW + 1], cutter)
    if not (cut > CUT_SPEED and cut > speed(history[NOW + 1], screener)):
        return False
    if _gets_the_ball(history, cutter, screener):
        return contact < FREED_CONTACT and stillest < FREED_SET_SPEED
    near = apart(history[NOW], cutter, OFFENSE, screener) < SCREEN_APART
    return near and contact < SCREEN_CONTACT and stillest < SCREEN_SET_SPEED
