"""Noticing a live feed that is not in feet from centre court."""

import numpy as np

from weakside.engine.matchup import CourtName
from weakside.feeds.protocol import Frame, Refusal
from weakside.feeds.coordinates import Coordinates

SAMPLE_SECONDS = 1.0
POSITIONS = 300  # half a minute of play, which never stays in the middle of the floor


class UnitCheck:
    """Samples play until it has once looked right. Frames are kept either way."""

    def __init__(self, court: CourtName) -> None:
        self._coordinates = Coordinates(court, "ft", "centre", mirrored=False)
        self._positions: list[tuple[float | None, ...]] = []
        self._time = -np.inf
        self._clock: float | None = None
        self._passed = False

    def complaint(self, frame: Frame) -> Refusal | None:
        if self._passed or abs(frame.time - self._time) < SAMPLE_SECONDS:
            return None
        if frame.game_clock is None or frame.game_clock != self._clock:  # not a huddle
            self._positions += [(player.x, player.y, 0) for player in frame.home + frame.away]
        self._time, self._clock = frame.time, frame.game_clock
        if len(self._positions) < POSITIONS:
            return None
        fault, self._positions = self._coordinates.fault(np.array(self._positions, float)), []
        self._passed = fault is None
        return Refusal("coordinates", f"{fault}: send feet from centre court", "x") if fault else None
