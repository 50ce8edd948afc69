"""The points account as the margin between two teams, and each team's totals in a game."""

from functools import lru_cache
from typing import get_args

import polars as pl

from weakside.analysis.measures.costly_plays import FAULTS, costly_plays, priced
from weakside.analysis.measures.points_account import PartName
from weakside.analysis.measures.ratings import TEAM_GAME
from weakside.analysis.measures.team_rates import ledger, rates
from weakside.analysis.tables.read import Analysis

PARTS: tuple[str, ...] = get_args(PartName)


@lru_cache(maxsize=1)
def margins(analysis: Analysis) -> pl.DataFrame:
    """For each team, game and part: its `points` and `count`, the same `_against`, and their `margin`."""
    account = analysis.with_defense(analysis.table("points_account"))
    theirs = account.select("game_id", "part", "points", "count", defense_id="team_id")
    both = account.join(
        theirs, on=["game_id", "defense_id", "part"], suffix="_against", maintain_order="left"
    )
    return both.with_columns(margin=(pl.col("points") - pl.col("points_against")).round(2))


@lru_cache(maxsize=1)
def team_games(analysis: Analysis) -> pl.DataFrame:
    """Two rows a game: the ledger's rates, `score`, `margin`, each part's `_margin`, and each fault's
    `_count` and `_cost`. What a game of version 0.1.0 lacks is null."""
    account = (
        margins(analysis)
        .group_by(TEAM_GAME)
        .agg(
            *(pl.col("margin").filter(part=name).sum().alias(f"{name}_margin") for name in PARTS),
            pl.sum("margin").round().cast(pl.Int64),
            score=pl.sum("points").round().cast(pl.Int64),
        )
    )
    cost = {name: pl.col("cost").filter(fault=name) for name in FAULTS}
    costs = (
        costly_plays(analysis)
        .group_by(TEAM_GAME)
        .agg(
            *(cost[name].sum().alias(f"{name}_cost") for name in FAULTS),
            *(
                pl.col("times").fill_null(1).filter(fault=name).sum().alias(f"{name}_count")
                for name in FAULTS
            ),
        )
    )
    rows = analysis.sides
    for part in (rates(ledger(analysis), *TEAM_GAME), account, costs):
        rows = rows.join(part, on=TEAM_GAME, how="left", maintain_order="left")
    known = pl.when(priced(analysis)).then(pl.col(costs.drop(TEAM_GAME).columns).fill_null(0))
    return rows.with_columns(known).sort("game_id", maintain_order=True)
