"""Tables over the stored games, kept in the worker process and brought up to date a game at a time."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import polars as pl

from weakside.service.game_log.base import GameRecord
from weakside.service.jobs.game_tables import WHAT_IF, joined, searched_tables, stamp, what_if_tables
from weakside.service.jobs.stored_games import StoredGames

Version = tuple[str, int]  # a game's epoch, and the last of its events that bears on a table


class Made(NamedTuple):
    version: Version
    tables: dict[str, bytes]


class Held(NamedTuple):
    versions: dict[str, Version]  # by game id
    rows: pl.DataFrame


class StoredTables:
    """A finished game's tables are in the store. Until they are, they are made here from its events."""

    def __init__(self, stored: StoredGames) -> None:
        self._stored = stored
        self._made: dict[tuple[str, bool], Made] = {}  # by game id, and whether they are what-if's
        self._held: dict[str, Held] = {}
        self._last_plays: dict[Version, int] = {}

    def versions(self, games: Sequence[GameRecord], ticks: bool) -> dict[str, Version]:
        """Most of a live game's new events are ticks, which change none of the searched tables."""
        if ticks:
            return {game.id: (game.epoch, game.last_seq) for game in games}
        known, live = self._last_plays, [game for game in games if not game.ended]
        self._last_plays = {
            (key := (game.epoch, game.last_seq)): known.get(key) or self._last_play(game) for game in live
        }
        return {
            game.id: (game.epoch, self._last_plays.get((game.epoch, game.last_seq), game.last_seq))
            for game in games
        }

    def _last_play(self, game: GameRecord) -> int:
        return plays[-1].seq if (plays := self._stored.plays(game)) else 0

    def table(self, name: str, games: Sequence[GameRecord]) -> pl.DataFrame:
        """Over one game or more, in order of id. Only those that changed since the last call are read."""
        versions, held = self.versions(games, name in WHAT_IF), self._held.get(name)
        if held and held.versions == versions:
            return held.rows
        self._made = {key: made for key, made in self._made.items() if key[0] in versions}
        same = {id for id, _ in versions.items() & held.versions.items()} if held else set()
        fresh = {game.id: self._of(game, name, versions[game.id]) for game in games if game.id not in same}
        parts = [held.rows.filter(pl.col("game_id").is_in(list(same)))] if held and same else []
        rows = pl.concat(parts + ([joined(fresh)] if fresh else []), how="vertical_relaxed")
        if not rows["game_id"].is_sorted():
            rows = rows.sort("game_id", maintain_order=True)
        self._held[name] = Held(versions, rows)
        return rows

    def _of(self, game: GameRecord, name: str, version: Version) -> bytes:
        key, current = (game.id, name in WHAT_IF), stamp(game.last_seq)
        if game.ended and (body := self._stored.part(game.epoch, name)).startswith(current):
            self._made.pop(key, None)
            return body.removeprefix(current)
        if key not in self._made or self._made[key].version != version:
            matchup = self._stored.matchup(game)
            if name in WHAT_IF:
                tables = what_if_tables(matchup, self._stored.events(game))
            else:
                tables = searched_tables(matchup, self._stored.plays(game))
            self._made[key] = Made(version, tables)
        return self._made[key].tables[name]


class TablesOf(Mapping[str, pl.DataFrame]):
    """Each is read when first used, since a query needs few, and a season's holes are many."""

    def __init__(self, tables: StoredTables, games: Sequence[GameRecord], names: Sequence[str]) -> None:
        self._tables, self._games, self._names = tables, games, names

    def __getitem__(self, name: str) -> pl.DataFrame:
        return self._tables.table(name, self._games)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)
