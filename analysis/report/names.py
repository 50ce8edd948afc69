"""The columns that name a game, a team, a player or a moment, and lead to their pages."""

import polars as pl

from weakside.analysis.report.addresses import game_page, player_page, team_page
from weakside.analysis.report.blocks import Column, Filter, Row

_period, _seconds = pl.col("period"), pl.col("game_clock").ceil().cast(pl.Int64)
_quarter = pl.when(_period > 4).then(pl.format("OT{}", _period - 4)).otherwise(pl.format("Q{}", _period))
WHEN = pl.coalesce(
    pl.format("{} {}:{}", _quarter, _seconds // 60, (_seconds % 60).cast(pl.String).str.zfill(2)),
    pl.format("Possession {}", "possession"),
)
# Grows as a game goes on, as no period lasts 10,000 s.
WHEN_ORDER = pl.coalesce(10_000 * _period - pl.col("game_clock"), "possession")
GAME = Column("game", "Game", page=lambda row: game_page(row["game_id"]))


def team_column(label: str = "Team", id: str = "team_id", name: str = "team") -> Column:
    return Column(name, label, page=lambda row: team_page(row[id]))


def player_column(label: str = "Player", id: str = "player_id", name: str = "player") -> Column:
    return Column(name, label, page=lambda row: row[id] and player_page(row[id]))


def possession_of(row: Row) -> Filter:
    return {"of": "possessions", "possession": f"{row['game_id']}:{row['possession']}"}


def of_game(row: Row) -> Filter:
    return {"game": row["game_id"]}
