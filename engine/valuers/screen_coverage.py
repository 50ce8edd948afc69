"""Naming what a screen looked like: where it was set, and how its two defenders played it.

Each function reads the moments of `kernels.actions.history`, in which the screen happens at NOW.
"""

from typing import NamedTuple

import numpy as np

from weakside.engine.events.space import Coverage, Location, ScreenerCoverage, ScreenerMove
from weakside.kernels.actions.history import NOW
from weakside.kernels.records import DEFENSE, OFFENSE, Records

PASSING = slice(NOW - 3, NOW + 6)  # the ticks in which a player and his defender get past the screener
SETTLED = 10  # ticks after the screen at which a switch has been made, or not
LET_GO = 3.0  # ft nearer to the screener than to his own man: a defender who has stopped chasing
MIDDLE = 13.0  # ft either side of the court's long axis
STEP_UP_ANGLE = np.radians(35)  # between the court's long axis and the line from screener to handler
SHOW_DEPTH = 4.0  # ft: a defender who comes within this of the level of the screen shows
SETTING, USED = NOW - 3, NOW + 5  # the ticks at which a screen is being set, and at which it has been used
ROLL_GAIN, ROLL_WITHIN = 6.0, 12.0  # ft: a screener rolls if he gets this much nearer the rim, or this near
REJECT_WAY = 3.0  # ft across the floor, away from the screen
ICE_SIDE, ICE_SHADE = 10.0, 1.0  # ft from the long axis, and that the handler may still gain toward it
ICE_ANGLE = np.radians(55)  # between the handler's lines to the rim and to his defender
BLITZ_NEAR, BLITZ_TICKS = 6.0, 5  # ft from the handler, for both defenders, and for how long
BLITZ_OUT = 20.0  # ft from the rim: nearer in, two on the ball is help


class Screen(NamedTuple):
    """The slots of the four players in a screen."""

    user: int
    defender: int
    screener: int
    screener_defender: int


def location(history: Records, screen: Screen) -> Location:
    """A step-up is set on the baseline side of the handler, away from the middle of the floor."""
    at = history["at"]
    setting = next(
        when
        for when in range(NOW - 4, NOW + 1)
        if np.isfinite(at[when, OFFENSE, [screen.user, screen.screener]]).all()
    )
    if abs(at[NOW, OFFENSE, screen.screener].imag) < MIDDLE:
        return "middle"
    facing = at[setting, OFFENSE, screen.user] - at[setting, OFFENSE, screen.screener]
    return "step_up" if abs(np.angle(facing)) < STEP_UP_ANGLE else "wing"


def is_switched(history: Records, screen: Screen) -> bool:
    """Each defender ends up with the other's man, and is nearer to him than to his own."""
    last = NOW + np.isfinite(history["time"][NOW : NOW + SETTLED + 1]).sum() - 1
    men, defenders = [screen.user, screen.screener], [screen.screener_defender, screen.defender]
    at = history["at"][last]
    gaps = abs(at[DEFENSE, defenders, None] - at[OFFENSE, men])
    swapped = history["guard"][last, men].tolist() == defenders
    return bool(swapped and gaps[0, 0] < gaps[0, 1] and gaps[1, 1] + LET_GO < gaps[1, 0])


def follows(history: Records, screen: Screen) -> bool:
    """Whether the defender goes round the screener on the same side as his man does."""
    at = history["at"][PASSING]
    around = at[:, [OFFENSE, DEFENSE], [screen.user, screen.defender]] - at[:, OFFENSE, screen.screener, None]
    user_turn, defender_turn = np.nansum(np.angle(around[1:] * around[:-1].conj()), axis=0)
    return bool(user_turn * defender_turn > 0)


def screener_move(history: Records, screen: Screen) -> ScreenerMove | None:
    """None if play stopped too soon to tell."""
    away = abs(history["at"][NOW : NOW + SETTLED + 1, OFFENSE, screen.screener])
    if np.fmin.reduce(away) < max(away[0] - ROLL_GAIN, ROLL_WITHIN):
        return "roll"
    return None if np.isnan(away[-3:]).all() else "pop"


def _across(spot: complex, handler: complex) -> float:
    """Feet to one side of the handler's line to the rim."""
    return float((spot * handler.conjugate()).imag / (abs(handler) or 1.0))


def is_rejected(history: Records, screen: Screen) -> bool:
    """The screener stands to one side of the handler's way to the rim, and the handler goes to the other."""
    at = history["at"][:, OFFENSE]
    start = complex(at[SETTING, screen.user])
    side, way = (_across(complex(spot), start) for spot in (at[NOW, screen.screener], at[USED, screen.user]))
    return side * way < 0 and abs(way) > REJECT_WAY and abs(side) > 1


def is_iced(history: Records, screen: Screen) -> bool:
    """On the side, the defender jumps between his man and the middle, and keeps him out of it."""
    at = history["at"]
    handler, defender = (
        complex(at[NOW - 1, OFFENSE, screen.user]),
        complex(at[NOW - 1, DEFENSE, screen.defender]),
    )
    middle = -np.sign(handler.imag)
    turned = np.angle((defender - handler) * -handler.conjugate()) * -middle
    kept_out = _across(complex(at[USED, OFFENSE, screen.user]), handler) * middle < ICE_SHADE
    return bool(abs(handler.imag) > ICE_SIDE and turned > ICE_ANGLE and kept_out)


def is_blitzed(history: Records, screen: Screen) -> bool:
    """Both defenders stay on the handler, far from the rim, and let the screener go."""
    after = history[NOW : NOW + SETTLED + 1]
    handler, screener = (after["at"][:, OFFENSE, slot] for slot in (screen.user, screen.screener))
    own, other = (after["at"][:, DEFENSE, slot] for slot in (screen.defender, screen.screener_defender))
    both = np.maximum(abs(own - handler), abs(other - handler)) < BLITZ_NEAR
    left = np.minimum(abs(own - screener), abs(other - screener)) > BLITZ_NEAR
    trapped = both & (after["handler"] == screen.user) & (abs(handler) > BLITZ_OUT)
    return bool(trapped.sum() >= BLITZ_TICKS and (trapped & left).any())


def pick_coverage(history: Records, screen: Screen) -> tuple[Coverage, ScreenerCoverage]:
    if is_blitzed(history, screen):
        return "blitz", "blitz"
    if is_switched(history, screen):
        return "switch", "switch"
    at = history["at"]
    highest = np.fmax.reduce(abs(at[NOW - 1 : NOW + 4, DEFENSE, screen.screener_defender]))
    shows = abs(at[NOW, OFFENSE, screen.screener]) - highest < SHOW_DEPTH
    coverage: Coverage = (
        "ice" if is_iced(history, screen) else "over" if follows(history, screen) else "under"
    )
    return coverage, "show" if shows else "drop"


def off_ball_coverage(history: Records, screen: Screen) -> Coverage:
    return "switch" if is_switched(history, screen) else "trailed" if follows(history, screen) else "whipped"
