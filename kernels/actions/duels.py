"""Drives, closeouts, isolations and post-ups: the handler against his defender."""

from weakside.kernels.actions.history import (
    NEWEST,
    NOW,
    PASS_FLIGHT,
    apart,
    from_rim,
    holds_until,
    last_handler,
    length,
    speed,
)
from weakside.kernels.court import RIM_HEIGHT
from weakside.kernels.records import DEFENSE, NOBODY, OFFENSE, ON_COURT, TICK_SECONDS, Record, Records
from weakside.kernels.routine import routine

# Distances are in feet, speeds in ft/s, and spans of time in ticks.
IN_RANGE = 15.0, 28.0  # from the rim: where a man is closed out or isolated
DRIVE_FROM, DRIVE_TO = 17.0, 13.0  # from the rim
DRIVE_GAIN, DRIVE_SPEED = 8.0, 5.0  # toward it
CLOSEOUT_ROOM, CLOSEOUT_ENDS = 8.0, 6.5  # to the defender, at the catch and after his run
CLOSEOUT_RUN, CLOSEOUT_TIME = 5.0, 6
ISOLATION_HELD, ISOLATION_PACE = 8, 6.0  # how long he has sized his man up, and at what mean speed at most
ISOLATION_ROOM, ISOLATION_GUARDED = 12.0, 7.0  # to any teammate, and to his defender
ISOLATION_GAIN = 4.0  # toward the rim
POST = 4.0, 17.0  # from the rim
POST_DEPTH = 13.0  # up the floor from it: the free-throw line
POST_CONTACT, POST_SPEED = 4.0, 6.0
POST_CATCH, POST_SOON = 20.0, 12  # a man who caught a pass this near, this lately, was posting already
POST_HELD, BACK_DOWN_HELD = 3, 7  # how long he must lean on his man, and how long anyone else must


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
        or not IN_RANGE[0] < from_rim(now, receiver) < IN_RANGE[1]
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
    if not (now.half_court and IN_RANGE[0] < from_rim(now, handler) < IN_RANGE[1]):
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
    came = length(now.at[OFFENSE, handler] - history[NOW - ISOLATION_HELD].at[OFFENSE, handler])
    if came > ISOLATION_PACE * ISOLATION_HELD * TICK_SECONDS:
        return False
    last = holds_until(history, handler)
    shoots = history[min(last + 3, NEWEST)].ball_height > RIM_HEIGHT
    return bool(shoots or from_rim(now, handler) - from_rim(history[last], handler) > ISOLATION_GAIN)


@routine
def _is_posted(moment: Record, handler: int) -> bool:
    """Near the basket and slow, with the nearest defender against him and between him and it."""
    at, nearest = moment.at[OFFENSE, handler], 0
    for defender in range(ON_COURT):
        if not apart(moment, handler, DEFENSE, defender) >= apart(moment, handler, DEFENSE, nearest):
            nearest = defender
    gap = moment.at[DEFENSE, nearest] - at
    placed = POST[0] < length(at) < POST[1] and at.real < POST_DEPTH and speed(moment, handler) < POST_SPEED
    return bool(placed and length(gap) < POST_CONTACT and (gap * at.conjugate()).real < 0)


@routine
def is_post_up(history: Records, handler: int) -> bool:
    now = history[NOW]
    fed = now.passed and now.catch_distance < POST_CATCH and now.held < POST_SOON
    for when in range(NOW, NOW + (POST_HELD if fed else BACK_DOWN_HELD)):
        if history[when].handler != handler or not _is_posted(history[when], handler):
            return False
    return bool(now.passed)
