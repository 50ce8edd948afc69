"""Whether the players in a frame are on the sides that the rosters give them."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from weakside.engine.frames import Frames, Lineup
from weakside.engine.matchup import Matchup
from weakside.feeds.basketball.conversion import copy_of
from weakside.feeds.basketball.findings import MIXED, SWAPPED, Finding

FEWEST_MISPLACED = 3  # one or two are a roster from before a trade
REMEMBERED = 4096  # lineups


class Sides:
    def __init__(self, matchup: Matchup) -> None:
        home, away = ({player.id for player in team.players} for team in (matchup.home, matchup.away))
        self._own = home - away, away - home  # jersey numbers that both teams use tell nothing
        self._straight: set[Lineup] = set()

    def are_straight(self, frames: Frames) -> bool:
        """Whether their lineups are all known to be as they should be."""
        return self._straight.issuperset(frames.lineups)

    def runs(self, frames: Frames) -> Iterator[tuple[Frames, Finding | None]]:
        """The frames in runs that are alike: as they should be, `SWAPPED` and now put right, or `MIXED`."""
        found = [] if self.are_straight(frames) else list(map(self._judge, frames.lineups))
        if not any(found):
            yield frames, None
            return
        lineups = frames.records["lineup"]
        kinds = np.array([(None, SWAPPED, MIXED).index(finding) for finding in found])[lineups]
        for start, end in pairwise([*np.flatnonzero(np.diff(kinds, prepend=-1)), len(frames)]):
            finding = found[lineups[start]]
            yield swapped(frames[start:end]) if finding is SWAPPED else frames[start:end], finding

    def _judge(self, lineup: Lineup) -> Finding | None:
        right, wrong = (
            sum(len(own.intersection(ids)) for own, ids in zip(self._own, sides, strict=True))
            for sides in (lineup, lineup[::-1])
        )
        if wrong >= FEWEST_MISPLACED and wrong > right / 2:
            return SWAPPED if wrong >= 4 * right else MIXED
        if len(self._straight) < REMEMBERED:
            self._straight.add(lineup)
        return None


def swapped(frames: Frames) -> Frames:
    """Nothing tells whether the score was swapped with the players, so it becomes unknown."""
    records = copy_of(frames.records)
    for name in ("xy", "error", "extrapolated"):
        records[name] = frames.records[name][:, ::-1]
    records["score"] = -1
    return Frames(records, [Lineup(away, home) for home, away in frames.lineups])
