"""Figures with intervals, as the rows and columns of a study's tables."""

from typing import Any

import polars as pl

from weakside.analysis.measures.bootstrap import by_game
from weakside.analysis.report.blocks import Column, Table

Row = dict[str, Any]


def mean_of(rows: pl.DataFrame, values: pl.Expr | str, name: str) -> Row:
    """The mean of the known values as `name`, with its 95% interval over games as `low` and `high`."""
    known = rows.select("game_id", value=values).with_columns(pl.col("value").cast(pl.Float64)).drop_nulls()
    games = known.group_by("game_id").agg(pl.sum("value"), pl.len()).sort("game_id")
    estimate = by_game(
        lambda sums, counts: sums.sum() / counts.sum(), range(len(games)), *games.drop("game_id")
    )
    return {name: estimate["value"], "low": estimate["low"], "high": estimate["high"]}


def with_interval(name: str, label: str, format: str) -> list[Column]:
    return [Column(name, label, format), Column("low", "95% from", format), Column("high", "to", format)]


def table(name: str, title: str, rows: list[Row], columns: list[Column], caption: str = "") -> Table:
    schema = {column.name: pl.String if column.format is None else pl.Float64 for column in columns}
    return Table(name, title, pl.DataFrame(rows, schema), columns, caption)


COUNT = Column("n", "n", ",.0f")
