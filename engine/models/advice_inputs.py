"""When advice is due, and what its nets are told. Training and the live engine both ask here."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from weakside.engine.models.features import OptionOdds
from weakside.engine.models.sets import ModelSet
from weakside.kernels.actions.double_teams import MOMENT, watch_handler
from weakside.kernels.court import COURTS
from weakside.kernels.features.entities import STATE, STATE_SIZE, describe_states
from weakside.kernels.records import ON_COURT, Floats, Records

# By the handler's slot, those of his teammates, in the order of the nets' actions.
TEAMMATES = [[slot for slot in range(ON_COURT) if slot != handler] for handler in range(ON_COURT)]


class Moment(NamedTuple):
    """A row of `kernels.actions.double_teams.MOMENT`."""

    elapsed: float
    touch: int
    handler: int
    open: int
    decides: bool
    defends: bool


class Observer:
    """Follows one game. `models` gives the odds of passes and shots, which are among the features."""

    def __init__(self, court: str, models: ModelSet) -> None:
        self.last = np.full(3, -1)
        self._court = COURTS[court]
        self._odds = OptionOdds(court, models)

    def moments(self, readings: Records, scenes: Records) -> Records:
        """A MOMENT for each of the game's next readings."""
        moments = np.zeros(len(readings), MOMENT)
        watch_handler(readings, scenes, self.last, moments)
        return moments

    def options(self, scenes: Records, indexes: ArrayLike, profiles: Records) -> Floats:
        return np.stack(self._odds.options(scenes, indexes, profiles), axis=-1)

    def states(
        self,
        scenes: Records,
        moments: Records,
        indexes: ArrayLike,
        options: Floats,
        profiles: Records,
    ) -> Floats:
        """A row of STATE_SIZE for each of `scenes[indexes]`, whose `options` are given."""
        indexes = np.asarray(indexes, np.intp)
        states = np.zeros(len(indexes) * STATE_SIZE, np.float32)
        records = np.frombuffer(states.data, STATE)
        describe_states(records, self._court, scenes, moments, indexes, options, profiles)
        return states.reshape(-1, STATE_SIZE)
