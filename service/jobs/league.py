"""The what-if model of the stored games, kept in the worker process between questions."""

import time
from functools import cache, lru_cache

from weakside.analysis.tables.read import Analysis
from weakside.analysis.whatif.league import League
from weakside.analysis.whatif.steps import Plays, read_plays
from weakside.engine.errors import WeaksideError
from weakside.service.jobs.game_tables import WHAT_IF
from weakside.service.jobs.stored_games import StoredGames
from weakside.service.jobs.stored_tables import StoredTables, Version

REFRESH_SECONDS = 60.0  # a live game is read again no more often, so that a slider's answers are steady


class StoredLeague:
    def __init__(self, stored: StoredGames) -> None:
        self._stored, self._tables = stored, StoredTables(stored)
        self._league: League | None = None
        self._ended: dict[str, bool] = {}  # by epoch, when it was fitted
        self._versions: dict[str, Version] = {}
        self._fitted_at = 0.0

    def league(self) -> League:
        games = sorted((game for game in self._stored.listed() if game.last_seq), key=lambda game: game.id)
        if not games:
            raise WeaksideError("no game is stored yet; feed one, or add some with `weakside load`")
        ended, versions = {game.epoch: game.ended for game in games}, self._tables.versions(games, ticks=True)
        is_due = versions != self._versions and time.monotonic() > self._fitted_at + REFRESH_SECONDS
        if self._league is None or ended != self._ended or is_due:
            self._league = None
            tables = (self._tables.scan(name, games, versions).collect() for name in WHAT_IF)
            self._league = League(Plays(*tables))
            self._ended, self._versions, self._fitted_at = ended, versions, time.monotonic()
        return self._league


_kept = cache(StoredLeague)


@lru_cache(1)
def _of_folder(analysis: Analysis) -> League:
    return League(read_plays(analysis))


def stored_league(stored: StoredGames) -> League:
    return _of_folder(folder) if (folder := stored.folder) else _kept(stored).league()
