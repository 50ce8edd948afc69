"""The play query, over the stored games or the open folder."""

from functools import cache
from typing import NamedTuple

import msgspec
import polars as pl

from weakside.analysis.query import export
from weakside.analysis.query.choices import playlist
from weakside.analysis.query.filters import Query
from weakside.analysis.query.kinds import KINDS
from weakside.analysis.query.search import Search
from weakside.analysis.query.sportscode import parse_offsets
from weakside.analysis.tables.build import Tables, game_tables
from weakside.analysis.tables.read import Analysis, HeldAnalysis, table_schemas
from weakside.service.game_log.base import GameRecord
from weakside.service.jobs.stored_games import StoredGames

SEARCHED = ("games", "players", *KINDS)


class Kept(NamedTuple):
    last_seq: int
    last_play: int  # most new events are ticks, which change none of these tables
    tables: Tables


class StoredTables:
    """Each game's tables are made once, and again when it has a new play."""

    def __init__(self, stored: StoredGames) -> None:
        self._stored = stored
        self._kept: dict[str, Kept] = {}  # by epoch
        self._last: tuple[list[tuple[str, str, int]], Analysis] | None = None

    def analysis(self, game_ids: list[str]) -> Analysis:
        """Of these games if they are all stored under those ids, or else of every game."""
        games = {game.id: game for game in self._stored.listed()}
        epochs = {game.epoch for game in games.values()}
        self._kept = {epoch: kept for epoch, kept in self._kept.items() if epoch in epochs}
        ids = sorted(game_ids if game_ids and games.keys() >= set(game_ids) else games)
        parts = [self._of(games[id]) for id in ids]
        version = [(id, games[id].epoch, part.last_play) for id, part in zip(ids, parts, strict=True)]
        if self._last is None or self._last[0] != version:
            empty = {name: pl.DataFrame(schema=table_schemas()[name]) for name in SEARCHED}
            joined = {
                name: pl.concat([empty[name], *(part.tables[name] for part in parts)], rechunk=True)
                for name in SEARCHED
            }
            self._last = version, HeldAnalysis(joined)
        return self._last[1]

    def _of(self, game: GameRecord) -> Kept:
        kept = self._kept.get(game.epoch)
        if kept is None or kept.last_seq != game.last_seq:
            plays = self._stored.plays(game)
            last_play = plays[-1].seq if plays else 0
            if kept is None or kept.last_play != last_play:
                tables = game_tables(game.id, self._stored.game(game.id).matchup, plays)
                tables["players"] = _with_unlisted(tables)
                kept = Kept(0, last_play, {name: tables[name] for name in SEARCHED})
            kept = self._kept[game.epoch] = kept._replace(last_seq=game.last_seq)
        return kept


def _with_unlisted(tables: Tables) -> pl.DataFrame:
    """A feed need send no rosters, and the ticks that would say who played are not read."""
    columns = ("offense_ids", "defense_ids")
    fives = (tables["possessions"].select("game_id", "team_id", player_id=column) for column in columns)
    offense, defense = (five.explode("player_id", empty_as_null=False) for five in fives)
    home, away = tables["games"].select("home_id", "away_id").row(0)
    seen = [offense, defense.with_columns(pl.col("team_id").replace({home: away, away: home}))]
    return pl.concat([tables["players"], *seen], how="diagonal").unique(
        "player_id", keep="first", maintain_order=True
    )


_tables = cache(StoredTables)


def _search(stored: StoredGames, query: Query) -> Search:
    return Search(stored.folder or _tables(stored).analysis(query.get("game", [])), query)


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
