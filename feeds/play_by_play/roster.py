"""Tying a log's teams and players to those of the tracked game."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import polars as pl

from weakside.engine.errors import WeaksideError
from weakside.engine.matchup import Matchup, Team
from weakside.feeds.nba import NBA_TEAMS
from weakside.feeds.play_by_play.entries import AWAY, HOME, JERSEY, Entry, entries_in, frame_of
from weakside.feeds.play_by_play.named_players import name_players, people_in, players_named, team_of_other

# Two squads share about four jersey numbers in ten by accident.
LEAST_FIT = 0.6
FEWEST_TO_JUDGE = 8  # players
CLEAR_LEAD = 2  # players: one shirt that a roster lacks does not turn the sides round
Ids = dict[str, str]


def with_roster(log: pl.DataFrame, matchup: Matchup) -> pl.DataFrame:
    """The log with the game's own team and player ids. One whose teams are not this game's is refused."""
    entries = entries_in(log)
    teams = teams_of(entries, matchup)
    players = {logged: players_of(entries, logged, team) for logged, team in teams.items()}

    def own_id(logged_team: str | None, player_id: str | None) -> str | None:
        if logged_team is None or player_id is None:
            return None if (player_id or "").startswith(JERSEY) else player_id
        # A shirt that the roster lacks keeps its line in the box score, apart from the other team's.
        unknown = teams[logged_team].id + player_id if player_id.startswith(JERSEY) else player_id
        return players[logged_team].get(player_id, unknown)

    for entry in entries:
        entry.other_player_id = own_id(team_of_other(entry, teams), entry.other_player_id)
        entry.player_id = own_id(entry.team_id, entry.player_id)
        entry.team_id = teams[entry.team_id].id if entry.team_id else None
    people = people_in(entries)
    for team in (matchup.home, matchup.away):
        people[team.id] |= names_on(team)
    name_players(entries, people)
    forget_coaches(entries, matchup)
    return frame_of(entries, log["game_id"][0] if len(log) else None)


def names_on(team: Team) -> set[tuple[str, str]]:
    return {(player.id, player.name) for player in team.players if player.name}


def forget_coaches(entries: Sequence[Entry], matchup: Matchup) -> None:
    """Someone who is on no roster and has nothing but technical fouls is not a player."""
    listed = {player.id for player in matchup.home.players + matchup.away.players}
    playing = {entry.player_id for entry in entries if (entry.kind, entry.detail) != ("foul", "technical")}
    for entry in entries:
        if listed and entry.player_id not in listed and entry.player_id not in playing:
            entry.player_id = None


def teams_of(entries: Sequence[Entry], matchup: Matchup) -> dict[str, Team]:
    """The game's team for each of the log's: by id or name, or else by who plays for it."""
    logged = sorted({entry.team_id for entry in entries if entry.team_id})
    home, away = matchup.home, matchup.away
    ways = [dict(zip(logged, order, strict=False)) for order in ((home, away), (away, home))]
    refusal = WeaksideError(
        f"The play-by-play is of another game: its teams are {' and '.join(map(title, logged[:3]))}, "
        f"and this game's are {title(home.id, home)} and {title(away.id, away)}."
    )
    if len(logged) > 2:
        raise refusal
    sides = {HOME: home, AWAY: away}
    told = [way for way in ways if all(is_called(team, name) for name, team in way.items())]
    if told and not any(name.lower() in sides for name in logged):
        return told[0]
    leagues = {home.id, away.id} <= NBA_TEAMS.keys()
    if leagues and any(name in NBA_TEAMS and name not in (home.id, away.id) for name in logged):
        raise refusal
    by_side = [
        way
        for way in ways
        if all(sides.get(name.lower()) is team or is_called(team, name) for name, team in way.items())
    ]
    # The scorer's home team can be the tracking's away team, as on a neutral floor.
    fits = [(*fit_of(entries, way), way) for way in (*by_side, *ways)]
    found, possible, best = max(fits, key=lambda fit: fit[0])
    if by_side and possible < FEWEST_TO_JUDGE:
        return best if found >= fits[0][0] + CLEAR_LEAD else by_side[0]
    if found and found >= LEAST_FIT * possible:
        return best
    if by_side:
        raise WeaksideError(
            f"The play-by-play is of another game: only {found} of its players fit the rosters of "
            f"{title(home.id, home)} and {title(away.id, away)}, by id, jersey or name."
        )
    raise refusal


def title(team_id: str, team: Team | None = None) -> str:
    known = team if team and team.name else NBA_TEAMS.get(team_id)
    return f"{known.name} ({team_id})" if known else team_id[:40]


def is_called(team: Team, logged: str) -> bool:
    league = NBA_TEAMS.get(logged)
    names = (logged, league.name, league.abbreviation) if league else (logged,)
    own = {name.casefold() for name in (team.id, team.name, team.abbreviation) if name}
    return any(name.casefold() in own for name in names if name)


def fit_of(entries: Sequence[Entry], teams: dict[str, Team]) -> tuple[int, int]:
    """How many of the log's players are found on these teams, and the most that could be."""
    found = possible = 0
    for logged, team in teams.items():
        ids = {entry.player_id for entry in entries if entry.team_id == logged and entry.player_id}
        found += len(ids & players_of(entries, logged, team).keys())
        by_shirt = any(player_id.startswith(JERSEY) for player_id in ids)
        comparable = [each for each in team.players if not by_shirt or each.jersey or each.name]
        possible += min(len(ids), len(comparable))
    return found, possible


def players_of(entries: Sequence[Entry], logged: str, team: Team) -> Ids:
    """The roster's id for each of the log's that can be tied to one: by id, jersey or name."""
    own = [entry for entry in entries if entry.team_id == logged and entry.player_id]
    shirts = Counter(player.jersey for player in team.players)
    ids = {player.id: player.id for player in team.players}
    same_ids = any(entry.player_id in ids for entry in own)  # then one that the roster lacks is another man's
    ids |= {f"{JERSEY}{each.jersey}": each.id for each in team.players if shirts[each.jersey] == 1}
    taken = {ids[entry.player_id] for entry in own if entry.player_id in ids}
    names = names_on(team)
    votes: defaultdict[str, set[str]] = defaultdict(set)
    for entry in own:
        if entry.player_id and entry.player_id not in ids and not same_ids:
            votes[entry.player_id] |= players_named(entry, names) - taken
    fitting = {player_id: min(found) for player_id, found in votes.items() if len(found) == 1}
    claims = Counter(fitting.values())
    return ids | {player_id: found for player_id, found in fitting.items() if claims[found] == 1}
