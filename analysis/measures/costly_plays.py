"""The plays that gave points away: missed opportunities, poor shots and turnovers."""

from functools import lru_cache

import polars as pl

from weakside.analysis.tables.read import Analysis

POSSESSION = ["game_id", "possession"]
FAULTS = ("missed", "poor_shot", "turnover")
# Version 0.1.0 did not mark garbage time, and a play outside the tracked possessions has no mark.
TELLING = pl.col("telling").fill_null(True)


@lru_cache(maxsize=1)
def priced(analysis: Analysis) -> pl.Expr:
    """Whether a row's game has the value net's values. Without them its costs are unknown."""
    marks = (("touches", "epv_start"), ("opportunities", "cost"), ("shots", "epv"))
    games = pl.concat(
        analysis.scan(table).drop_nulls(column).select("game_id").unique() for table, column in marks
    )
    return pl.col("game_id").is_in(games.collect()["game_id"].implode())


def with_telling(analysis: Analysis, rows: pl.DataFrame) -> pl.DataFrame:
    marks = analysis.table("possessions").select(*POSSESSION, "telling")
    return rows.join(marks, on=POSSESSION, how="left", maintain_order="left").with_columns(TELLING)


def telling(analysis: Analysis, rows: pl.DataFrame) -> pl.DataFrame:
    """Less the rows in garbage time and in a period's last heave."""
    return with_telling(analysis, rows).filter("telling").drop("telling")


@lru_cache(maxsize=1)
def costly_plays(analysis: Analysis) -> pl.DataFrame:
    """A row for each of the FAULTS, dearest first. `handler_id` had the ball; `player_id` was open.

    A possession ends only once, so only its dearest missed opportunity is here; `times` counts them all.
    """
    place = (*POSSESSION, "period", "team_id", "time", "game_clock", "player_id", "cost")
    missed = (
        analysis.table("opportunities")
        .filter("missed")
        .with_columns(times=pl.len().over(POSSESSION))
        .sort("cost", "time", descending=[True, False], nulls_last=True)
        .unique(POSSESSION, keep="first")
        .select(*place, "handler_id", "kind", "x", "y", "duration", "epv", "times", fault=pl.lit("missed"))
    )
    shots = analysis.table("shots").select(
        *place, "x", "y", "epv", "epv_before", "value", handler_id="player_id", fault=pl.lit("poor_shot")
    )
    lost = analysis.table("turnovers").select(
        *place, "kind", handler_id="player_id", fault=pl.lit("turnover")
    )
    rows = pl.concat([missed, shots, lost], how="diagonal").filter(priced(analysis), pl.col("cost") > 0)
    return telling(analysis, rows).sort(
        "cost", "game_id", "time", "fault", descending=[True, False, False, False]
    )
