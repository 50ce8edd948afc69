"""What is known of each player at each reading."""

from weakside.engine.matchup import Matchup
from weakside.engine.models.sets import ModelSet
from weakside.engine.models.shooters import Shooters
from weakside.engine.valuers.base import Batch


class ShooterValuer:
    """Fills `Batch.profiles`, which every net reads."""

    def __init__(self, matchup: Matchup, models: ModelSet, threshold: float | None = None) -> None:
        self._shooters = Shooters(matchup.court)

    def value(self, batch: Batch) -> None:
        batch.profiles = self._shooters.follow(batch.readings, batch.scenes, batch.players)

    def snapshot(self) -> object:
        return None

    def restore(self, state: object) -> None:
        if state is not None:
            raise ValueError("there is no state")
