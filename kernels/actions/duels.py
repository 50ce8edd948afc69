"""Drives, closeouts and isolations: the handler against his defender."""

from weakside.kernels.actions.history import (
    NEWEST,
    NOW,
    apart,
    from_rim,
    holds_until,
    last_handler,
    length,
)
from weakside.kernels.records import DEFENSE, NOBODY, OFFENSE, ON_COURT, Record, Records
from weakside.kernels.routine import routine

# Distances are in feet, speeds in ft/s, and spans of time in ticks.
DRIVE_FROM, DRIVE_TO, DRIVE_GAIN, DRIVE_SPEED = 17.0, 11.0, 10.0, 5.0
CLOSEOUT_FROM_RIM, CLOSEOUT_ROOM, CLOSEOUT_RUN, CLOSEOUT_ENDS = 15.0, 8.0, 5.0, 6.5
CLOSEOUT_TIME, PASS_FLIGHT = 6, 7
ISOLATION_HELD, ISOLATION_ROOM, ISOLATION_GUARDED, ISOLATION_NEAR, ISOLATION_FAR = 8, 12.0, 7.0, 14.0, 28.0
ISOLATION_GAIN = 4.0


@routine
def _attacks(moment: Record, handler: int) -> bool:
    """Whether he has the ball and is heading for the rim."""
    at, velocity = moment.at[OFFENSE, handler], moment.velocity[OFFENSE, handler]
    closing = -(at.real * velocity.real + at.imag * velocity.imag) / length(at)
    return bool(moment.handler == handler and closing > DRIVE_SPEED)


@routine
def is_drive(history: Records, handler: int) -> bool:
    """The handler is heading for the rim from outside, and will get near it with the ball."""
    start = from_rim(history[NOW], handler)
    if not (history[NOW].half_court and start > DRIVE_FROM and _attacks(history[NOW], handler)):
        return False
    for when in range(NOW, holds_until(history, handler) + 1):
        if from_rim(history[when], handler) < min(DRIVE_TO, start - DRIVE_GAIN):
            return True
    return False


@routine
def closeout_by(history: Records, receiver: int) -> int:
    """The defender who runs at a man who has just caught the ball in space on the perimeter, or NOBODY."""
    now = history[NOW]
    passed = last_handler(history, NOW, PASS_FLIGHT)
    if (
        passed == NOBODY
        or history[passed].handler == receiver
        or not from_rim(now, receiver) > CLOSEOUT_FROM_RIM
    ):
        return NOBODY
    closer, nearest = NOBODY, CLOSEOUT_ENDS
    for defender in range(ON_COURT):
        if not apart(now, receiver, DEFENSE, defender) > CLOSEOUT_ROOM:
            return NOBODY
        for when in range(NOW + 1, NOW + CLOSEOUT_TIME + 1):
            gap = apart(history[when], receiver, DEFENSE, defender)
            left = length(history[when].at[DEFENSE, defender] - now.at[OFFENSE, receiver])
            if gap < nearest and apart(now, receiver, DEFENSE, defender) - left > CLOSEOUT_RUN:
                closer, nearest = defender, gap
    return closer


@routine
def is_isolation(history: Records, handler: int) -> bool:
    """The handler has faced one defender with no teammate near, and now goes at him or shoots."""
    now = history[NOW]
    if not (now.half_court and ISOLATION_NEAR < from_rim(now, handler) < ISOLATION_FAR):
        return False
    for when in range(NOW - ISOLATION_HELD, NOW + 4):
        moment = history[when]
        if (
            moment.handler != handler
            or not apart(moment, handler, DEFENSE, now.guard[handler]) < ISOLATION_GUARDED
        ):
            return False
        for teammate in range(ON_COURT):
            if teammate != handler and apart(moment, handler, OFFENSE, teammate) < ISOLATION_ROOM:
                return False
    last = holds_until(history, handler)
    shoots = history[min(last + 3, NEWEST)].ball_height > 10
    return bool(shoots or from_rim(now, handler) - from_rim(history[last], handler) > ISOLATION_GAIN)
