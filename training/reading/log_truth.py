"""What the scorer's log alone says about who had the ball."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from weakside.analysis.play_by_play.join import Entry
from weakside.engine.matchup import Matchup
from weakside.kernels.records import NOBODY

LONGEST_LAG = 5.0  # s: in the last of these before a logged change, either team may have had the ball
LAST_GASP = 3.0  # s: with less left in the period, a team that gets the ball has no possession


@dataclass
class LoggedPossession:
    period: int
    side: int
    start: float  # game clocks, as logged
    end: float


def side_of(entry: Entry, matchup: Matchup) -> int:
    return {matchup.home.id: 0, matchup.away.id: 1}.get(entry.team_id or "", NOBODY)


def logged_rebounds(entries: Sequence[Entry]) -> list[tuple[Entry, bool]]:
    """Each rebound of a live ball, and whether it was offensive. The rest only keep the books."""
    rebounds, miss = [], None
    for entry in entries:
        if entry.kind in ("shot", "free_throw"):
            miss = entry if not entry.made and (entry.kind == "shot" or entry.detail == "last") else None
        elif entry.kind == "rebound" and miss and entry.detail != "dead_ball":
            # Without its detail, so that it is matched by the team that got the ball.
            rebounds.append((entry._replace(detail=None), entry.team_id == miss.team_id))
            miss = None
    return rebounds


def logged_possessions(entries: Sequence[Entry], matchup: Matchup) -> list[LoggedPossession]:
    """Runs of shots, free throws, rebounds and turnovers by one team."""
    possessions: list[LoggedPossession] = []
    for period, group in groupby(entries, lambda entry: entry.period):
        rows = list(group)
        clock, current, previous = rows[0].game_clock, None, None
        for entry in rows:
            side = side_of(entry, matchup)
            if entry.kind not in ("shot", "free_throw", "rebound", "turnover") or entry.detail == "technical":
                continue
            if side == NOBODY or (entry.kind == "rebound" and entry.game_clock < LAST_GASP):
                continue
            if current is None or current.side != side:
                start = entry.game_clock if entry.kind == "rebound" else clock
                current = LoggedPossession(period, side, start, entry.game_clock)
                possessions.append(current)
            current.end = clock = entry.game_clock
            previous = entry
        if current and previous and clock >= LAST_GASP:
            if previous.made or previous.kind == "turnover":
                possessions.append(LoggedPossession(period, 1 - current.side, clock, 0.0))
            else:
                current.end = 0.0
    return possessions


def logged_offense(
    possessions: Sequence[LoggedPossession],
    period: NDArray[np.int32],
    clock: NDArray[np.float64],
    margin: float,
) -> NDArray[np.int64]:
    """The side with the ball by the log; NOBODY between possessions and within `margin` of an end."""
    side = np.full(len(clock), NOBODY)
    for each in possessions:
        side[(period == each.period) & (clock < each.start) & (clock >= each.end + margin)] = each.side
    return side
