"""What is known of each player at each reading."""

import msgspec
import numpy as np

from weakside.engine.matchup import Matchup
from weakside.engine.models.sets import ModelSet
from weakside.engine.models.shooters import Shooters
from weakside.engine.saved_state import SavedArray
from weakside.engine.valuers.base import Batch
from weakside.kernels.features.shooters import SIGHTINGS


class ShooterValuer:
    """Fills `Batch.profiles`, which every net reads."""

    def __init__(self, matchup: Matchup, models: ModelSet, threshold: float | None = None) -> None:
        self._shooters = Shooters(matchup.court, models.shooter_types)

    def value(self, batch: Batch) -> None:
        batch.profiles = self._shooters.follow(batch.readings, batch.scenes, batch.players)

    def snapshot(self) -> object:
        return len(self._shooters.seen), SavedArray.of(self._shooters.seen)

    def restore(self, state: object) -> None:
        players, seen = msgspec.convert(state, tuple[int, SavedArray])
        self._shooters.seen = np.zeros(players, SIGHTINGS)
        seen.copy_to(self._shooters.seen)
