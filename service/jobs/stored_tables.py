"""Tables over the stored games, kept in the worker process and brought up to date a game at a time."""

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import polars as pl

from weakside.service.game_log.base import GameRecord
from weakside.service.jobs.game_tables import WHAT_IF, joined, searched_tables, stamp, what_if_tables
from weakside.service.jobs.stored_games import StoredGames

USUAL_BATCH = 64  # games

Version = tuple[str, int]  # a game's epoch, and the last of its events that bears on a table


class Made(NamedTuple):
    version: Version
    tables: dict[str, bytes]


class StoredTables:
    """A finished game's tables are in the store. Until they are, they are made here from its events."""

    def __init__(self, stored: StoredGames) -> None:
        self._stored = stored
        self._made: dict[tuple[str, bool], Made] = {}  # by game id, and whether they are what-if's
        self._batches: dict[str, dict[tuple[tuple[str, Version], ...], bytes]] = {}  # by table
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

    def scan(self, name: str, games: Sequence[GameRecord], versions: dict[str, Version]) -> pl.LazyFrame:
        """Over one game or more. It is held as Parquet, in batches that are kept until they change."""
        self._made = {key: made for key, made in self._made.items() if key[0] in versions}
        old, new = self._batches.get(name, {}), {}
        for batch in _in_batches(games):
            key = tuple((game.id, versions[game.id]) for game in batch)
            new[key] = old.get(key) or joined(
                {game.id: self._of(game, name, versions[game.id]) for game in batch}
            )
        self._batches[name] = new
        return pl.concat(map(pl.scan_parquet, new.values()), how="vertical_relaxed")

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


def _in_batches(games: Sequence[GameRecord]) -> list[list[GameRecord]]:
    """A game's id alone says whether it begins one, so that a new game changes only its own."""
    batches: list[list[GameRecord]] = []
    for game in games:
        if not batches or crc32(game.id.encode()) % USUAL_BATCH == 0:
            batches.append([])
        batches[-1].append(game)
    return batches
