"""What each of a handler's options is worth in a scene, by the nets of a model set."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from weakside.engine.models.sets import ModelSet
from weakside.kernels.court import COURTS
from weakside.kernels.features.options import describe_chosen
from weakside.kernels.features.record import FEATURES, OPTION
from weakside.kernels.records import ON_COURT, Floats, Records

IS_HANDLER, SPOT_VALUE = FEATURES.index("is_handler"), FEATURES.index("spot_value")
EVERY_SLOT, NO_SPOTS = np.empty(0, np.intp), np.empty((0, 2), np.float32)


class Odds(NamedTuple):
    """EAV is the product of the three. `value` is 0 where the attacker or the handler is missing."""

    p_pass: Floats
    p_make: Floats
    value: Floats


class Describer:
    """Features for the scenes of one game. Training and the live engine both get theirs here."""

    def __init__(self, court: str, frozen: bool) -> None:
        self._court = COURTS[court]
        self._frozen = frozen

    def __call__(
        self,
        scenes: Records,
        indexes: ArrayLike,
        profiles: Records,
        slots: ArrayLike = EVERY_SLOT,
        spots: ArrayLike = NO_SPOTS,
    ) -> Floats:
        """Rows of `FEATURES`: five for each of `scenes[indexes]`, or one for each of `slots` and `spots`."""
        indexes, slots = np.ascontiguousarray(indexes, np.intp), np.ascontiguousarray(slots, np.intp)
        spots = np.ascontiguousarray(spots, np.float32)
        features = np.zeros((len(slots) or ON_COURT * len(indexes), len(FEATURES)), np.float32)
        options = np.frombuffer(features, OPTION)
        describe_chosen(options, features, self._court, scenes, indexes, slots, spots, profiles, self._frozen)
        return features


class OptionOdds:
    """Runs a model set over the scenes of one game, whose `profiles` come from `Shooters`."""

    def __init__(self, court: str, models: ModelSet) -> None:
        self._models = models
        self._describe = Describer(court, models.manifest.frozen)

    def options(self, scenes: Records, indexes: ArrayLike, profiles: Records) -> Odds:
        """Each attacker's option in each of `scenes[indexes]`, as (scenes, 5) arrays."""
        return self._run_nets(self._describe(scenes, indexes, profiles), (-1, ON_COURT))

    def spots(
        self, scenes: Records, indexes: ArrayLike, slots: ArrayLike, xy: ArrayLike, profiles: Records
    ) -> Odds:
        """For each of `scenes[indexes]`, a pass that the attacker in `slots` catches and shoots at `xy`."""
        return self._run_nets(
            self._describe(scenes, indexes, profiles, slots, np.reshape(xy, (-1, 2))), (-1,)
        )

    def _run_nets(self, features: Floats, shape: tuple[int, ...]) -> Odds:
        p_pass = np.maximum(self._models.pass_net(features)[:, 0], features[:, IS_HANDLER])
        p_make = self._models.shot_net(features)
        return Odds(p_pass.reshape(shape), p_make.reshape(shape), features[:, SPOT_VALUE].reshape(shape))
