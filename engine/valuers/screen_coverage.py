"""Naming what a screen looked like: where it was set, and how its two defenders played it.

A track is a player's spot at each moment of `kernels.actions.history`, in which the screen happens at NOW.
"""

import math
from cmath import isnan, phase
from itertools import pairwise
from typing import NamedTuple

from weakside.engine.events.space import Coverage, Location, ScreenerCoverage, ScreenerMove
from weakside.kernels.actions.history import NOW

Track = list[complex]

PASSING = slice(NOW - 3, NOW + 6)  # the ticks in which a player and his defender get past the screener
SETTLED = 10  # ticks after the screen at which a switch has been made, or not
AFTERWARDS = slice(NOW, NOW + SETTLED + 1)
LET_GO = 3.0  # ft nearer to the screener than to his own man: a defender who has stopped chasing
MIDDLE = 13.0  # ft either side of the court's long axis
STEP_UP_ANGLE = math.radians(35)  # between the court's long axis and the line from screener to handler
SHOW_DEPTH = 4.0  # ft: a defender who comes within this of the level of the screen shows
SETTING, USED = NOW - 3, NOW + 5  # the ticks at which a screen is being set, and at which it has been used
ROLL_GAIN, ROLL_WITHIN = 6.0, 12.0  # ft: a screener rolls if he gets this much nearer the rim, or this near
REJECT_WAY = 3.0  # ft across the floor, away from the screen
ICE_SIDE, ICE_SHADE = 10.0, 1.0  # ft from the long axis, and that the handler may still gain toward it
ICE_ANGLE = math.radians(55)  # between the handler's lines to the rim and to his defender
BLITZ_NEAR, BLITZ_TICKS = 6.0, 5  # ft from the handler, for both defenders, and for how long
BLITZ_OUT = 20.0  # ft from the rim: nearer in, two on the ball is help


class Screen(NamedTuple):
    """The four players in a screen."""

    user: Track
    defender: Track
    screener: Track
    screener_defender: Track
    holds: list[bool]  # at each moment, whether the user has the ball
    last: int  # the moment at which it has settled, or play has stopped
    swapped: bool  # whether each defender is then paired with the other's man


def location(screen: Screen) -> Location:
    """A step-up is set on the baseline side of the handler, away from the middle of the floor."""
    if abs(screen.screener[NOW].imag) < MIDDLE:
        return "middle"
    facings = (screen.user[when] - screen.screener[when] for when in range(NOW - 4, NOW + 1))
    facing = next(facing for facing in facings if not isnan(facing))
    return "step_up" if abs(phase(facing)) < STEP_UP_ANGLE else "wing"


def is_switched(screen: Screen) -> bool:
    """Each defender ends up with the other's man, and is nearer to him than to his own."""
    user, own, screener, other = (track[screen.last] for track in screen[:4])
    let_go = abs(own - screener) + LET_GO < abs(own - user)
    return screen.swapped and abs(other - user) < abs(other - screener) and let_go


def _turn(track: Track, screener: Track) -> float:
    around = [spot - centre for spot, centre in zip(track[PASSING], screener[PASSING], strict=True)]
    steps = (later * earlier.conjugate() for earlier, later in pairwise(around))
    return sum(phase(step) for step in steps if not isnan(step))


def follows(screen: Screen) -> bool:
    """Whether the defender goes round the screener on the same side as his man does."""
    return _turn(screen.user, screen.screener) * _turn(screen.defender, screen.screener) > 0


def _from_rim(track: Track) -> list[float]:
    return [abs(spot) for spot in track if not isnan(spot)]


def screener_move(screen: Screen) -> ScreenerMove | None:
    """None if play stopped too soon to tell."""
    after = screen.screener[AFTERWARDS]
    if min(_from_rim(after), default=math.nan) < max(abs(after[0]) - ROLL_GAIN, ROLL_WITHIN):
        return "roll"
    return "pop" if _from_rim(after[-3:]) else None


def _across(spot: complex, handler: complex) -> float:
    """Feet to one side of the handler's line to the rim."""
    return (spot * handler.conjugate()).imag / (abs(handler) or 1.0)


def is_rejected(screen: Screen) -> bool:
    """The screener stands to one side of the handler's way to the rim, and the handler goes to the other."""
    start = screen.user[SETTING]
    side, way = _across(screen.screener[NOW], start), _across(screen.user[USED], start)
    return side * way < 0 and abs(way) > REJECT_WAY and abs(side) > 1


def is_iced(screen: Screen) -> bool:
    """On the side, the defender jumps between his man and the middle, and keeps him out of it."""
    handler, defender = screen.user[NOW - 1], screen.defender[NOW - 1]
    middle = -math.copysign(1, handler.imag)
    turned = phase((defender - handler) * -handler.conjugate()) * -middle
    kept_out = _across(screen.user[USED], handler) * middle < ICE_SHADE
    return abs(handler.imag) > ICE_SIDE and turned > ICE_ANGLE and kept_out


def is_blitzed(screen: Screen) -> bool:
    """Both defenders stay on the handler, far from the rim, and let the screener go."""
    left = [
        abs(own - screener) > BLITZ_NEAR and abs(other - screener) > BLITZ_NEAR
        for user, own, screener, other, holds in list(zip(*screen[:5], strict=True))[AFTERWARDS]
        if holds and abs(user) > BLITZ_OUT and abs(own - user) < BLITZ_NEAR and abs(other - user) < BLITZ_NEAR
    ]
    return len(left) >= BLITZ_TICKS and any(left)


def pick_coverage(screen: Screen) -> tuple[Coverage, ScreenerCoverage]:
    if is_blitzed(screen):
        return "blitz", "blitz"
    if is_switched(screen):
        return "switch", "switch"
    highest = max(_from_rim(screen.screener_defender[NOW - 1 : NOW + 4]), default=math.nan)
    shows = abs(screen.screener[NOW]) - highest < SHOW_DEPTH
    return "ice" if is_iced(screen) else "over" if follows(screen) else "under", "show" if shows else "drop"


def off_ball_coverage(screen: Screen) -> Coverage:
    return "switch" if is_switched(screen) else "trailed" if follows(screen) else "whipped"
