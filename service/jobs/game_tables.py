"""The small tables that the play query and what-if need of one game, as they are stored beside its pack."""

from collections.abc import Mapping, Sequence
from io import BytesIO

import numpy as np
import polars as pl

from weakside.analysis.pipeline.code_digest import code_digest
from weakside.analysis.query.kinds import KINDS
from weakside.analysis.tables.build import Tables, game_tables
from weakside.analysis.whatif.steps import Plays
from weakside.engine.events import Event
from weakside.engine.matchup import Matchup

SEARCHED = ("games", "players", *KINDS)
WHAT_IF = tuple(f"what-if {name}" for name in Plays._fields)


def stamp(last_seq: int) -> bytes:
    """Begins a stored table. One that other code made, or that lacks a late correction, is not used."""
    return f"{code_digest(start='service.jobs.game_tables')} {last_seq}\n".encode()


def searched_tables(matchup: Matchup, plays: Sequence[Event]) -> dict[str, bytes]:
    """These need no ticks."""
    tables = game_tables("", matchup, plays)
    tables["players"] = _with_unlisted(tables)
    return {name: _written(tables[name]) for name in SEARCHED}


def what_if_tables(matchup: Matchup, events: Sequence[Event]) -> dict[str, bytes]:
    tables = game_tables("", matchup, events)
    return dict(zip(WHAT_IF, map(_written, Plays.of(lambda name: tables[name].lazy())), strict=True))


def joined(by_game: Mapping[str, bytes]) -> bytes:
    """One table of several games, as Parquet."""
    tables = list(map(pl.read_ipc_stream, by_game.values()))
    ids = pl.Series("game_id", list(by_game)).gather(np.repeat(range(len(tables)), list(map(len, tables))))
    rows = pl.concat(tables, how="vertical_relaxed", rechunk=True).insert_column(0, ids)
    rows.write_parquet(file := BytesIO(), compression_level=1)
    return file.getvalue()


def _written(table: pl.DataFrame) -> bytes:
    table.drop("game_id").rechunk().write_ipc_stream(file := BytesIO(), compression="zstd")
    return file.getvalue()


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
