"""Puts the summary together, for both teams and every window."""

from collections.abc import Collection, Iterable

from weakside.analysis.possessions import Trip, trips_of, windows_of
from weakside.analysis.summary.advice import doubling_advice, shooting_advice
from weakside.analysis.summary.costs import defense_costs, offense_costs
from weakside.analysis.summary.shapes import (
    End,
    Lineup,
    Moment,
    OnFloor,
    Shooting,
    Summary,
    TeamSummary,
    moments,
)
from weakside.analysis.summary.space import action_lines, hole_spots
from weakside.analysis.words import Names
from weakside.engine.events import Event, Shot, Tick
from weakside.engine.matchup import Matchup

SUMMARY_TYPES = frozenset({"possession", "touch", "shot", "opportunity", "hole", "action", "double_team"})
FEWEST_POSSESSIONS = 4


def summarize(
    matchup: Matchup, events: Iterable[Event], latest: Tick | None, proven: Collection[str] = ()
) -> Summary:
    """Summarise a game so far, from its events in order and its newest tick.

    Only events of `SUMMARY_TYPES` are read, so a caller may leave the rest out. `proven` names the
    kinds of learned advice that passed their tests; no other is told.
    """
    period, game_clock = (latest.period, latest.game_clock) if latest else (None, None)
    windows = windows_of(trips_of(events), game_clock)
    names = Names(matchup)
    teams = {name: _teams(trips, matchup, names, latest, proven) for name, trips in windows.items()}
    return Summary(period, game_clock, teams)


def _teams(
    trips: list[Trip], matchup: Matchup, names: Names, latest: Tick | None, proven: Collection[str]
) -> dict[str, TeamSummary]:
    ids, court = (matchup.home.id, matchup.away.id), matchup.court
    attacks = [[trip for trip in trips if trip.possession.team_id == team] for team in ids]
    ends = [_both_ends(own, court, names, proven) for own in attacks]
    return {
        team: TeamSummary(
            offense=ends[side][0],
            defense=ends[1 - side][1],
            shooting=_shooting([shot for trip in attacks[side] for shot in trip.shots]),
            holes=hole_spots(attacks[side], court),
            lineup=_lineup(trips, team, latest),
        )
        for side, team in enumerate(ids)
    }


def _both_ends(trips: list[Trip], court: str, names: Names, proven: Collection[str]) -> tuple[End, End]:
    """One team's possessions, as it sees them and as its opponent does."""
    plays = [Moment(trip.possession.id) for trip in trips]
    enough = len(trips) >= FEWEST_POSSESSIONS
    created, conceded = action_lines(trips, names)
    shooting = [line for line in shooting_advice(trips) if line.name in proven]
    doubling = [line for line in doubling_advice(trips) if line.name in proven]
    return (
        End(plays, enough, offense_costs(trips, court, names) if enough else [], created, shooting),
        End(plays, enough, defense_costs(trips, court, names) if enough else [], conceded, doubling),
    )


def _shooting(shots: list[Shot]) -> Shooting:
    return Shooting(
        shots=len(shots),
        expected=round(sum((shot.p_make * shot.value for shot in shots), 0.0), 2),
        scored=sum(shot.value for shot in shots if shot.made),
        plays=moments((shot.possession, shot.start_time) for shot in shots),
    )


def _lineup(trips: list[Trip], team: str, latest: Tick | None) -> Lineup:
    five = [player.id for player in latest.players if player.team_id == team] if latest else []

    def on_floor(trip: Trip) -> list[str]:
        possession = trip.possession
        return possession.offense_ids if possession.team_id == team else possession.defense_ids

    together = [trip for trip in trips if five and set(on_floor(trip)) == set(five)]
    shots = [shot for trip in trips for shot in trip.shots]
    shots_together = [shot for trip in together for shot in trip.shots]
    return Lineup(
        players=[OnFloor(man, _shooting([shot for shot in shots if shot.player_id == man])) for man in five],
        offense=_shooting([shot for shot in shots_together if shot.team_id == team]),
        defense=_shooting([shot for shot in shots_together if shot.team_id != team]),
        plays=[Moment(trip.possession.id) for trip in together],
    )
