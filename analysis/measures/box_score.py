"""The box score, and the foul situation. With a log they are the scorer's, however much was tracked."""

from collections import Counter

from msgspec import Struct

from weakside.analysis.possessions import Record
from weakside.analysis.score_sheet import Line, opponent
from weakside.engine.events.base import OutcomeSource

FOUL_LIMITS = {"nba": 6, "fiba": 5}
TEAM_FOULS, OVERTIME_TEAM_FOULS = 4, 3  # those that a period allows before free throws; FIBA has no second
LAST_MINUTES = 120.0  # s of an NBA period, in which the second team foul brings free throws anyway


class BoxRow(Struct, gc=False):
    """A row with no `player_id` holds what is the team's, or nobody's for sure.

    Tracking alone cannot count the last four, so with no scorer they are None.
    """

    team_id: str | None
    player_id: str | None
    outcome_source: OutcomeSource
    points: int = 0
    field_goals_made: int = 0
    field_goal_attempts: int = 0
    threes_made: int = 0
    three_attempts: int = 0
    free_throws_made: int = 0
    free_throw_attempts: int = 0
    offensive_rebounds: int = 0
    defensive_rebounds: int = 0
    rebounds: int = 0
    turnovers: int = 0
    assists: int | None = None
    steals: int | None = None
    blocks: int | None = None
    fouls: int | None = None


class InTrouble(Struct):
    player_id: str
    fouls: int
    fouled_out: bool


class TeamBox(Struct):
    """`team_fouls` are those of this period. In the `bonus`, the team shoots on its opponent's next foul."""

    points: int
    turnovers: int
    team_fouls: int | None
    bonus: bool | None
    foul_trouble: list[InTrouble]
    players: list[BoxRow]


class BoxScore(Struct):
    """Each team by its id. With a `scorer`, `period` and `game_clock` are those of his last entry."""

    scorer: bool
    period: int | None
    game_clock: float | None
    teams: dict[str, TeamBox]


def official_lines(record: Record) -> list[Line]:
    """With a scorer, a play counts once he has it."""
    return [line for line in record.lines if line.confirmed or not record.log]


def box_rows(record: Record) -> list[BoxRow]:
    """A row for everyone who took the floor or is in the log."""
    matchup = record.matchup
    tallies: dict[tuple[str | None, str | None], Counter[str]] = {}
    for each in record.possessions:
        sides = each.possession.offense_ids, each.possession.defense_ids
        for team, five in zip((each.team_id, opponent(matchup, each.team_id)), sides, strict=True):
            for player in five:
                tallies.setdefault((team, player), Counter())
    for line in official_lines(record):
        tallies.setdefault((line.team_id, line.player_id), Counter()).update(_tally(line, matchup.court))
        if line.other_player_id and line.kind not in ("foul", "rebound"):
            side = line.team_id if line.made else opponent(matchup, line.team_id)
            credit = "steals" if line.kind == "turnover" else "assists" if line.made else "blocks"
            tallies.setdefault((side, line.other_player_id), Counter())[credit] += 1
    source: OutcomeSource = "play_by_play" if record.log else "tracking"
    scorers = dict.fromkeys(("assists", "steals", "blocks", "fouls"), 0) if record.log else {}
    rows = [
        BoxRow(team, player, source, **scorers | +tally) for (team, player), tally in tallies.items() if team
    ]
    return sorted(rows, key=lambda row: (row.team_id, row.player_id is None, -row.points, row.player_id))


def _tally(line: Line, court: str) -> dict[str, int]:
    made = int(bool(line.made))
    match line.kind:
        case "shot":
            three = int(line.value == 3)
            attempts = {"field_goal_attempts": 1, "three_attempts": three}
            return {
                "points": line.points,
                "field_goals_made": made,
                "threes_made": made * three,
                **attempts,
            }
        case "free_throw":
            return {"points": line.points, "free_throws_made": made, "free_throw_attempts": 1}
        case "rebound":
            return {"rebounds": 1, f"{line.detail}_rebounds": 1}
        case "turnover":
            return {"turnovers": 1}
    return {"fouls": int(_is_personal(line, court))}


def _is_personal(foul: Line, court: str) -> bool:
    """Whether it counts toward a player's limit."""
    return foul.player_id is not None and (court == "fiba" or foul.detail != "technical")


def box_score(record: Record) -> BoxScore:
    matchup, rows = record.matchup, box_rows(record)
    period, clock = (record.log[-1].period, record.log[-1].game_clock) if record.log else (None, None)
    limit = FOUL_LIMITS[matchup.court]
    teams = {}
    for team in (matchup.home.id, matchup.away.id):
        players = [row for row in rows if row.team_id == team]
        box = TeamBox(
            sum(row.points for row in players), sum(row.turnovers for row in players), None, None, [], players
        )
        if period:
            box.team_fouls = len(_team_fouls(record, team, period))
            box.bonus = _in_penalty(
                _team_fouls(record, opponent(matchup, team), period), matchup.court, period
            )
            # A coach's rule: two in the first period, three in the second, and so on until one is left.
            box.foul_trouble = [
                InTrouble(row.player_id, row.fouls, row.fouls >= limit)
                for row in sorted(players, key=lambda row: -(row.fouls or 0))
                if row.player_id and row.fouls and row.fouls >= min(period + 1, limit - 1)
            ]
        teams[team] = box
    return BoxScore(bool(record.log), period, clock, teams)


def _team_fouls(record: Record, team: str, period: int) -> list[Line]:
    court = record.matchup.court
    fouls = [line for line in record.lines if line.kind == "foul" and line.team_id == team]
    fouls = [foul for foul in fouls if _is_personal(foul, court)]
    if court == "fiba":  # overtime carries the fourth period on
        return [foul for foul in fouls if min(foul.period or 0, 4) == min(period, 4)]
    return [foul for foul in fouls if foul.period == period and foul.detail not in ("offensive", "double")]


def _in_penalty(fouls: list[Line], court: str, period: int) -> bool:
    if court == "fiba":
        return len(fouls) >= TEAM_FOULS
    late = any((foul.game_clock or 0) <= LAST_MINUTES for foul in fouls)
    return late or len(fouls) >= (TEAM_FOULS if period <= 4 else OVERTIME_TEAM_FOULS)
