"""The what-if model of the stored games, kept in the worker process between questions."""

import time
from functools import cache, lru_cache

from weakside.analysis.tables.build import game_tables
from weakside.analysis.tables.read import Analysis
from weakside.analysis.whatif.league import League
from weakside.analysis.whatif.steps import Plays
from weakside.engine.errors import WeaksideError
from weakside.service.game_log.base import GameRecord
from weakside.service.jobs.stored_games import StoredGames

REFRESH_SECONDS = 60.0  # a live game is read again no more often, so that a slider's answers are steady


class StoredLeague:
    def __init__(self, stored: StoredGames) -> None:
        self._stored = stored
        self._plays: dict[tuple[str, int], Plays] = {}  # by epoch and last seq
        self._league: League | None = None
        self._fitted_on: dict[str, bool] = {}  # whether each epoch had ended
        self._fitted_at = 0.0

    def league(self) -> League:
        games = sorted((game for game in self._stored.games() if game.last_seq), key=lambda game: game.id)
        if not games:
            raise WeaksideError("no game is stored yet; feed one, or add some with `weakside load`")
        ended = {game.epoch: game.ended for game in games}
        versions = {(game.epoch, game.last_seq): game for game in games}
        is_due = (
            versions.keys() != self._plays.keys() and time.monotonic() > self._fitted_at + REFRESH_SECONDS
        )
        if self._league is None or ended != self._fitted_on or is_due:
            self._league = None
            self._plays = {key: self._plays.get(key) or self._read(game) for key, game in versions.items()}
            self._league = League(Plays.joined(list(self._plays.values())))
            self._fitted_on, self._fitted_at = ended, time.monotonic()
        return self._league

    def _read(self, game: GameRecord) -> Plays:
        tables = game_tables(game.id, game.matchup, self._stored.events(game.id))
        return Plays.of(lambda name: tables[name].lazy())


_kept = cache(StoredLeague)


@lru_cache(1)
def _of_folder(analysis: Analysis) -> League:
    return League(Plays.of(analysis.scan))


def stored_league(stored: StoredGames) -> League:
    return _of_folder(folder) if (folder := stored.folder) else _kept(stored).league()
