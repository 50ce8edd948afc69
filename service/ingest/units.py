"""Noticing a live feed that is not in feet from centre court."""

from weakside.engine.matchup import CourtName, Matchup, Team
from weakside.feeds.basketball.check import BasketballCheck
from weakside.feeds.protocol import Frame, Refusal, to_frames


class UnitCheck:
    def __init__(self, court: CourtName) -> None:
        self._check = BasketballCheck(Matchup(Team("home"), Team("away"), court))

    def complaint(self, frame: Frame) -> Refusal | None:
        known = (self._check.fault, *self._check.notes)
        self._check.feed(to_frames([frame]))
        for found in (self._check.fault, *self._check.notes):
            if found and found not in known and found.code == "coordinates":
                return Refusal(found.code, found.message, found.field)
        return None
