"""What a game's two teams did in their latest other games. Each of those is read once."""

import time
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from weakside.analysis.possessions import record_of
from weakside.analysis.summary.habits import Habits, habits_of
from weakside.engine.errors import WeaksideError
from weakside.engine.matchup import Team
from weakside.service.jobs.stored_games import CACHED_GAMES, StoredGames

if TYPE_CHECKING:
    from weakside.analysis.tables.read import Analysis

LATEST_GAMES = 8  # of each team: about 700 plays, and a coach's idea of "lately"
REFRESH_SECONDS = 30.0  # between two listings of the store, which may hold a season
SIDES = {"home", "away", "visitor", "h", "a", "b", "0", "1", "2"}  # ids that name a side, and no club


class Appearance(NamedTuple):
    team_id: str
    game_id: str
    epoch: str


def other_games(stored: StoredGames, epoch: str) -> tuple[Appearance, ...]:
    return _other_games(stored, epoch, time.monotonic() // REFRESH_SECONDS)


@lru_cache(CACHED_GAMES)
def _other_games(stored: StoredGames, epoch: str, _period: float) -> tuple[Appearance, ...]:
    games = sorted(stored.listed(), key=lambda game: (game.heading.created, game.id))
    if (tonight := next((game.matchup for game in games if game.epoch == epoch), None)) is None:
        return ()
    others = [
        game
        for game in games
        if game.ended and game.epoch != epoch and game.matchup.synthetic == tonight.synthetic
    ]
    return tuple(
        Appearance(team.id, game.id, game.epoch)
        for team in (tonight.home, tonight.away)
        for game in [
            each for each in others if _is_same(team, each.matchup.home) or _is_same(team, each.matchup.away)
        ][-LATEST_GAMES:]
    )


def _is_same(team: Team, other: Team) -> bool:
    """A feed may call every visitor "away", so names must agree too, and such an id needs one."""
    pairs = [(team.name, other.name), (team.abbreviation, other.abbreviation)]
    agreed = [first.casefold() == second.casefold() for first, second in pairs if first and second]
    return team.id == other.id and (any(agreed) if agreed else team.id.casefold() not in SIDES)


def stored_habits(stored: StoredGames, appearances: Iterable[Appearance]) -> dict[str, Habits]:
    habits: dict[str, Habits] = defaultdict(Habits)
    for team_id, game_id, epoch in appearances:
        habits[team_id] += _habits_in(stored, game_id, epoch).get(team_id, Habits())
    return habits


@lru_cache(2 * LATEST_GAMES * CACHED_GAMES)
def _habits_in(stored: StoredGames, game_id: str, _epoch: str) -> dict[str, Habits]:
    if folder := stored.folder:
        return _in_tables(folder, game_id)
    try:
        game = stored.game(game_id)
        matchup, events = game.matchup, stored.events(game, ticks=False)
    except WeaksideError:  # deleted since it was listed
        return {}
    records = record_of(matchup, events).possessions
    return {team.id: habits_of(records, team.id) for team in (matchup.home, matchup.away)}


def _in_tables(folder: "Analysis", game_id: str) -> dict[str, Habits]:
    telling = (
        folder.table("possessions").filter(game_id=game_id, telling=True).select("game_id", "possession")
    )
    plays, actions = (
        folder.table(name).filter(game_id=game_id).join(telling, on=telling.columns)
        for name in ("plays", "actions")
    )
    return {
        team: Habits.of_game(
            plays.filter(team_id=team)["play_type"],
            actions.filter(team_id=opponent, kind="pick").select("coverage", "screener_coverage").iter_rows(),
        )
        for team, opponent in folder.sides.filter(game_id=game_id)
        .select("team_id", "opponent_id")
        .iter_rows()
    }
