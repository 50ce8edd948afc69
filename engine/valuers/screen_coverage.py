"""Naming what a screen looked like: where it was set, and how its two defenders played it.

Each function reads the moments of `kernels.actions.history`, in which the screen happens at NOW.
"""

from typing import NamedTuple

import numpy as np

from weakside.engine.events.space import Coverage, Location, ScreenerCoverage
from weakside.kernels.actions.history import NOW
from weakside.kernels.records import DEFENSE, OFFENSE, Records

PASSING = slice(NOW - 3, NOW + 6)  # the ticks in which a player and his defender get past the screener
SETTLED = 10  # ticks after the screen at which a switch has been made, or not
LET_GO = 3.0  # ft nearer to the screener than to his own man: a defender who has stopped chasing
MIDDLE = 13.0  # ft either side of the court's long axis
STEP_UP_ANGLE = np.radians(35)  # between the court's long axis and the line from screener to handler
SHOW_DEPTH = 4.0  # ft: a defender who comes within this of the level of the screen shows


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


def pick_coverage(history: Records, screen: Screen) -> tuple[Coverage, ScreenerCoverage]:
    if is_switched(history, screen):
        return "switch", "switch"
    at = history["at"]
    highest = np.fmax.reduce(abs(at[NOW - 1 : NOW + 4, DEFENSE, screen.screener_defender]))
    shows = abs(at[NOW, OFFENSE, screen.screener]) - highest < SHOW_DEPTH
    return "over" if follows(history, screen) else "under", "show" if shows else "drop"


def off_ball_coverage(history: Records, screen: Screen) -> Coverage:
    return "switch" if is_switched(history, screen) else "trailed" if follows(history, screen) else "whipped"
