"""How each half-court possession opened: the little of `positions` that sets are found from."""

import numpy as np
import polars as pl

from weakside.analysis.tables.timeline import NO_TICK, Timeline
from weakside.kernels.court import COURTS
from weakside.kernels.records import TICK_SECONDS

SECONDS = range(-1, 5)  # from the first catch, or the first attack off the dribble
BROUGHT_UP = -5.0  # x of the ball, once it is clear of the half-court line
IN_RANGE = 26.0  # ft from the rim
NOBODY = -1
PLACE = ("possession", "period", "team_id", "chance", "time", "game_clock")


def openings(ticks: pl.DataFrame, positions: pl.DataFrame, court: str) -> pl.DataFrame:
    """A row for each possession that was seen to come up the floor, and went on against a set defense.

    `player_ids` starts with the man who brought the ball up. `x` and `y`, in whole feet, have a place for
    each of `SECONDS`: first the ball's, then each player's. `holders` says which of the players had the ball.
    """
    ticks = ticks.select(*PLACE, "handler_id", "half_court", "ball_x", "ball_y")
    if len(ticks):
        timeline = Timeline(ticks)
        starts = _starts(ticks.with_columns(run=timeline.run), court)
        rows = timeline.around(starts["row"].to_numpy(), [round(each / TICK_SECONDS) for each in SECONDS])
        rows = rows[whole := (rows != NO_TICK).all(axis=1)]
        starts = starts.filter(whole)
    else:
        starts, rows = _starts(ticks.with_columns(run=0), court), np.zeros((0, len(SECONDS)), int)

    seconds = (
        ticks[rows.ravel()]
        .with_columns(pl.Series("second", np.tile(SECONDS, len(rows))))
        .drop_nulls(["ball_x", "ball_y"])
        .filter((pl.col("chance") == 1) & (pl.col("half_court") | (pl.col("second") != 1)))
        .join(starts.select("possession", "lead"), on="possession")
    )
    attackers = positions.filter("is_offense").select("possession", "time", "player_id", "x", "y")
    man, whole_feet = pl.col("player_id"), pl.col("x", "y").round().cast(pl.Int8, strict=False)
    paths = (
        seconds.join(attackers, on=["possession", "time"])
        .sort("possession", man != pl.col("lead"), man, "second")
        .group_by("possession", maintain_order=True)
        .agg(
            whole_feet,
            pl.col("ball_x", "ball_y").head(len(SECONDS)).round().cast(pl.Int8, strict=False),
            player_ids=man.unique(maintain_order=True),
            holders=pl.when(man == pl.col("handler_id"))
            .then(man.rle_id().cast(pl.Int8))
            .otherwise(NOBODY)
            .sort_by("second", man != pl.col("handler_id").fill_null(""))
            .gather_every(5),
        )
        .filter(pl.col("player_ids").list.len() == 5, pl.col("x").list.len() == 5 * len(SECONDS))
    )
    paths = paths.select(
        "possession",
        "player_ids",
        "holders",
        x=pl.concat_list("ball_x", "x"),
        y=pl.concat_list("ball_y", "y"),
    )
    return starts.select(PLACE).join(paths, on="possession", maintain_order="left")


def _starts(ticks: pl.DataFrame, court: str) -> pl.DataFrame:
    """The tick of each possession that its seconds are counted from, and who had brought the ball up."""
    x, handler = pl.col("ball_x"), pl.col("handler_id")
    in_range = (x + COURTS[court].hoop_x) ** 2 + pl.col("ball_y") ** 2 < IN_RANGE**2
    return (
        ticks.with_row_index("row")
        .filter(pl.col("chance") == 1)
        .filter(
            (x > BROUGHT_UP).fill_null(False).cum_max().over("run"), x <= BROUGHT_UP, handler.is_not_null()
        )
        .with_columns(lead=handler.first().over("run"))
        .filter((handler != pl.col("lead")) | in_range)
        .unique("possession", keep="first", maintain_order=True)
    )
