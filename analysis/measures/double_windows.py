"""What the defense did in the second after each piece of advice. Training and the report share this rule."""

import polars as pl

WINDOW_SECONDS = 1.15  # one second, and the slack of a feed whose frames do not divide it
DOUBLED_SHARE = 0.4  # of a window's ticks: fewer is a defender passing by


def double_windows(ticks: pl.LazyFrame) -> pl.LazyFrame:
    """The ticks that are `due` for advice, with their `doubling_*` columns now those of the next second.

    `ticks` is in order, with game_id, possession, time, handler_id, due and doubling_open_player_id. The
    columns come from the first tick at which that handler was doubled, or are null if the defense stayed.
    """
    doubling = pl.selectors.starts_with("doubling_")
    ticks = ticks.with_columns(window=pl.col("due").cum_sum())
    starts = ticks.filter("due").drop(doubling)
    doubled = pl.col("doubling_open_player_id").is_not_null() & (pl.col("handler_id") == pl.col("handler"))
    windows = (
        ticks.with_columns(pl.col("window") - pl.col("due"))
        .join(
            starts.select("game_id", "possession", "window", start="time", handler="handler_id"),
            on=["game_id", "possession", "window"],
            maintain_order="left",
        )
        .filter(pl.col("time") - pl.col("start") <= WINDOW_SECONDS)
        .with_columns(doubled=doubled.fill_null(False))
        .filter(pl.col("doubled"), pl.col("doubled").mean().over("window") >= DOUBLED_SHARE)
        .unique("window", keep="first")
        .select("window", doubling)
    )
    return starts.join(windows, on="window", how="left", maintain_order="left").drop("window", "due")
