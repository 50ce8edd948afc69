"""When advice is due, over a whole game, as training asks it."""

from typing import NamedTuple

import numpy as np

from weakside.kernels.actions.double_teams import MOMENT, watch_game
from weakside.kernels.records import Records


class Moment(NamedTuple):
    """A row of `kernels.actions.double_teams.MOMENT`."""

    elapsed: float
    touch: int
    handler: int
    open: int
    decides: bool
    defends: bool


class Observer:
    """Follows one game."""

    def __init__(self) -> None:
        self.last = np.full(3, -1)

    def moments(self, readings: Records, scenes: Records) -> Records:
        """A MOMENT for each of the game's next readings."""
        moments = np.zeros(len(readings), MOMENT)
        watch_game(readings, scenes, self.last, moments)
        return moments
