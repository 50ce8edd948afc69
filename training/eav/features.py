"""The pass and shot nets' features for chosen scenes, by the routine that the live engine uses."""

import numpy as np
from numpy.typing import ArrayLike

from weakside.kernels.court import COURTS
from weakside.kernels.features.options import describe_chosen
from weakside.kernels.features.record import FEATURES, OPTION
from weakside.kernels.records import ON_COURT, Floats, Records

EVERY_SLOT, NO_SPOTS = np.empty(0, np.intp), np.empty((0, 2), np.float32)


class Describer:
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
