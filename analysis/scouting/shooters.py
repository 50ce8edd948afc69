"""Who can be left at the three-point line, by real makes. A man's open threes alone are too few."""

from typing import Literal, NamedTuple

import polars as pl
from polars import col

from weakside.analysis.scouting.team import Regular, Scouted

Threat = Literal["high", "fair", "low", "seldom", "unknown"]

LEAGUE_RATE = 0.354  # the NBA's, in 2015-16
BREAK_EVEN = 0.315  # where a three brings what any play does
PRIOR_THREES = 250  # that the league's rate counts for, since shooters differ by about three points in 100
SURE = 1.28  # standard errors: nine times in ten
FEWEST_THREES = 50
SELDOM = 2.0  # threes per 100 possessions
FEWEST_POSSESSIONS = 300


class Shooter(NamedTuple):
    """`made` and `attempts` are in these games, and the record is that of the players file."""

    made: int
    attempts: int
    record_made: float
    record_attempts: float
    threat: Threat


def shooters_of(team: Scouted) -> dict[str, Shooter]:
    """For each regular."""
    threes = team.analysis.scan("shots").filter(team_id=team.id, value=3).group_by("player_id")
    counts = threes.agg(pl.sum("made"), pl.len()).collect().rows_by_key("player_id", unique=True)
    roster = team.analysis.table("players").filter(team_id=team.id).sort("game_id")
    records = roster.select("player_id", col("three_made", "three_attempts").fill_null(0))
    on_record = records.rows_by_key("player_id", unique=True)
    tracked = team.offense.shots.own.only(value=3).by("player_id")
    shooters = {}
    for man in team.regulars:
        (made, attempts), record = counts.get(man.id, (0, 0)), on_record.get(man.id, (0, 0))
        taken = his.size if (his := tracked.get((man.id,))) else 0
        # The file may hold these very games, so only the larger of the two samples is counted on.
        rate, sample = (made + record[0]) / max(attempts + record[1], 1), max(attempts, record[1])
        shooters[man.id] = Shooter(made, attempts, record[0], record[1], _threat(man, taken, rate, sample))
    return shooters


def _threat(man: Regular, taken: int, rate: float, sample: float) -> Threat:
    if man.offense >= FEWEST_POSSESSIONS and 100 * taken < SELDOM * man.offense:
        return "seldom"
    if sample < FEWEST_THREES:
        return "unknown"
    likely = (rate * sample + LEAGUE_RATE * PRIOR_THREES) / (sample + PRIOR_THREES)
    margin = SURE * (likely * (1 - likely) / (sample + PRIOR_THREES)) ** 0.5
    if abs(likely - LEAGUE_RATE) > margin:
        return "high" if likely > LEAGUE_RATE else "low"
    return "fair" if min(likely - margin, rate) > BREAK_EVEN else "unknown"
