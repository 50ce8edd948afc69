"""Puts the summary together, for both teams and every window."""

from collections.abc import Collection, Iterable, Mapping
from statistics import fmean

from weakside.analysis.measures.points_account import label_of, points_account
from weakside.analysis.possessions import PossessionRecord, Record, record_of
from weakside.analysis.score_sheet import Line
from weakside.analysis.summary.actions import action_lines
from weakside.analysis.summary.advice import doubling_advice, shooting_advice
from weakside.analysis.summary.costs import defense_costs, offense_costs
from weakside.analysis.summary.habits import Habits, coverage_change, play_change
from weakside.analysis.summary.holes import hole_spots
from weakside.analysis.summary.shapes import (
    AccountLine,
    FloorEnd,
    Lineup,
    Moment,
    OnFloor,
    Shooting,
    Summary,
    TeamSummary,
    moments,
)
from weakside.analysis.summary.windows import Window, windows_of
from weakside.analysis.words import Names
from weakside.engine.events import Event, Tick
from weakside.engine.matchup import Matchup

FEWEST_POSSESSIONS = 4
FEWEST_SHOTS = 5


def summarize(
    matchup: Matchup,
    events: Iterable[Event],
    latest: Tick | None,
    proven: Collection[str] = (),
    habits: Mapping[str, Habits] | None = None,
) -> Summary:
    """Summarise a game so far, from its events in order and its newest tick.

    The other ticks may be left out. `proven` names the kinds of learned advice that passed their tests; no
    other is told. `habits` has what each team, by its id, did in other games.
    """
    return summary_of(record_of(matchup, events), latest, proven, habits or {})


def summary_of(
    record: Record, latest: Tick | None, proven: Collection[str], habits: Mapping[str, Habits]
) -> Summary:
    period, game_clock = (latest.period, latest.game_clock) if latest else (None, None)
    teams = {
        name: _teams(
            record, window, latest, proven, habits, record.scoreboard(latest) if name == "game" else {}
        )
        for name, window in windows_of(record, game_clock).items()
    }
    return Summary(period, game_clock, teams)


def _teams(
    record: Record,
    window: Window,
    latest: Tick | None,
    proven: Collection[str],
    habits: Mapping[str, Habits],
    scores: dict[str, int],
) -> dict[str, TeamSummary]:
    matchup = record.matchup
    ids, court, names = (matchup.home.id, matchup.away.id), matchup.court, Names(matchup)
    attacks = [window.of(team) for team in ids]
    official = [line for line in window.lines if line.confirmed or not record.log]
    usual = [habits.get(team, Habits()) for team in ids]
    ends = [
        _both_ends(own, court, names, proven, usual[side], usual[1 - side])
        for side, own in enumerate(attacks)
    ]
    return {
        team: TeamSummary(
            points_account=[
                AccountLine(part.name, label_of(part.name), part.points, len(part.lines), _plays(part.lines))
                for part in points_account(official, team, scores.get(team))
            ],
            offense=ends[side][0],
            defense=ends[1 - side][1],
            shooting=_shooting(attacks[side].lines),
            holes=hole_spots(attacks[side].possessions, court),
            lineup=_lineup(window, team, latest),
        )
        for side, team in enumerate(ids)
    }


def _both_ends(
    window: Window, court: str, names: Names, proven: Collection[str], offense: Habits, defense: Habits
) -> tuple[FloorEnd, FloorEnd]:
    """One team's possessions, as it sees them and as its opponent does."""
    records = window.possessions
    plays = [Moment(each.number) for each in records]
    enough = len(records) >= FEWEST_POSSESSIONS
    telling = [each for each in records if each.telling]
    created, conceded = action_lines(telling, names)
    created += coverage_change(telling, defense)
    conceded += play_change(telling, offense)
    shooting = [line for line in shooting_advice(records) if line.name in proven]
    doubling = [line for line in doubling_advice(records) if line.name in proven]
    return (
        FloorEnd(plays, enough, offense_costs(window, court, names) if enough else [], created, shooting),
        FloorEnd(plays, enough, defense_costs(window, court, names) if enough else [], conceded, doubling),
    )


def _plays(lines: Iterable[Line]) -> list[Moment]:
    return moments((line.possession, line.time) for line in lines)


def _shooting(lines: Iterable[Line]) -> Shooting:
    shots = [line for line in lines if line.kind == "shot"]
    tracked = [line.expected for line in shots if line.expected is not None]
    return Shooting(
        shots=len(shots),
        tracked=len(tracked),
        expected=round(fmean(tracked) * len(shots), 2) if tracked else 0.0,
        scored=sum(line.points for line in shots),
        enough=len(tracked) >= FEWEST_SHOTS,
        plays=_plays(shots),
    )


def _lineup(window: Window, team: str, latest: Tick | None) -> Lineup:
    five = [player.id for player in latest.players if player.team_id == team] if latest else []

    def on_floor(record: PossessionRecord) -> list[str]:
        return record.possession.offense_ids if record.team_id == team else record.possession.defense_ids

    together = [each for each in window.possessions if five and set(on_floor(each)) == set(five)]
    shots = [line for each in together for line in each.attempts]
    return Lineup(
        players=[
            OnFloor(man, _shooting(line for line in window.lines if line.player_id == man)) for man in five
        ],
        offense=_shooting(line for line in shots if line.team_id == team),
        defense=_shooting(line for line in shots if line.team_id != team),
        plays=[Moment(each.number) for each in together],
    )
