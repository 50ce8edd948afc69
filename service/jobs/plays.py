"""The play query, over the stored games or the open folder."""

from collections.abc import Callable
from functools import cache

import msgspec
import polars as pl

from weakside.analysis.query import export
from weakside.analysis.query.choices import playlist
from weakside.analysis.query.filters import Query
from weakside.analysis.query.search import Search
from weakside.analysis.query.sportscode import parse_offsets
from weakside.analysis.tables.read import Analysis, HeldAnalysis, table_schemas
from weakside.service.game_log.base import GameRecord
from weakside.service.jobs.game_tables import SEARCHED
from weakside.service.jobs.stored_games import StoredGames
from weakside.service.jobs.stored_tables import StoredTables, Version


class StoredAnalysis(HeldAnalysis):
    """Each table is read when first used, since a query needs few."""

    def __init__(self, scan: Callable[[str], pl.LazyFrame]) -> None:
        self._scan = cache(scan)
        super().__init__({"games": scan("games").collect()})

    def _stored(self, name: str, whole: bool) -> pl.LazyFrame:
        return self._scan(name) if name in SEARCHED else super()._stored(name, whole)


class Searched:
    """The same `Analysis` for as long as no game has a new play, since a search keeps its indexes by that."""

    def __init__(self, stored: StoredGames) -> None:
        self._tables = StoredTables(stored)
        self._last: tuple[dict[str, Version], Analysis] | None = None

    def analysis(self, games: list[GameRecord]) -> Analysis:
        if not games:
            return HeldAnalysis({name: pl.DataFrame(schema=table_schemas()[name]) for name in SEARCHED})
        versions = self._tables.versions(games, ticks=False)
        if self._last is None or self._last[0] != versions:
            self._last = versions, StoredAnalysis(lambda name: self._tables.scan(name, games, versions))
        return self._last[1]


@cache
def _searched(stored: StoredGames, _every_game: bool) -> Searched:
    """Two, so that a query of a few games does not cost the season's tables their place."""
    return Searched(stored)


def _search(stored: StoredGames, query: Query) -> Search:
    """Over the query's games if they are all stored under those ids, or else over every game."""
    if folder := stored.folder:
        return Search(folder, query)
    games, named = {game.id: game for game in stored.listed()}, set(query.get("game", ()))
    ids = named if named and named <= games.keys() else games
    return Search(_searched(stored, ids is games).analysis([games[id] for id in sorted(ids)]), query)


def listed(stored: StoredGames, query: Query, skip: int, limit: int, choices: bool) -> bytes:
    return msgspec.json.encode(playlist(_search(stored, query), skip, limit, choices))


def exported(stored: StoredGames, query: Query, form: str, offset: list[str]) -> tuple[str, bytes]:
    """A file's name and its content. The timelines of several games come zipped."""
    search = _search(stored, query)
    offsets = parse_offsets(search.analysis, offset, search.games)
    name = "-".join(search.labels.values()) or search.of
    if form == "csv":
        return f"{name}.csv", export.as_csv(search, offsets)
    if search.rows["game_id"].n_unique() > 1:
        return f"{name}.zip", export.zipped(search, offsets)
    return f"{name}.xml", next(export.timelines(search, offsets))[1]
