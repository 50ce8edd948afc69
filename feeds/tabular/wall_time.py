"""Frames and their times, for a table with a time column."""

from pathlib import Path

import numpy as np
import polars as pl

from weakside.feeds.providers.assembly import refuse_too_many
from weakside.feeds.tabular.cells import Sheet

UNITS = (1.0, 1e3, 1e6, 1e9)  # in a second
STEPS = (0.004, 0.9)  # s between frames: narrow enough that one unit at most fits
DROPOUT = 2.5  # steps without a report, after which a sensor counts as silent
TIME_OF_DAY = r"^\d\d?:\d\d:\d\d([.,]\d+)?$"


def times_in(sheet: Sheet, name: str) -> pl.Series:
    """A column of numbers in any unit, or of dates and times, which come as microseconds."""
    cells = sheet.column(name)
    if cells.dtype == pl.String and cells.head(100).str.contains(":").any():
        texts = (
            sheet.texts(name).str.replace(TIME_OF_DAY, "1970-01-01T$0").str.replace(",", ".", literal=True)
        )
        try:
            cells = texts.str.to_datetime(time_zone="UTC", strict=False)
        except pl.exceptions.ComputeError:
            cells = texts.clear(len(texts)).cast(pl.Datetime)
        sheet.refuse(
            name, cells.is_null() & texts.is_not_null(), "not a time such as 2026-01-31T19:30:00.050"
        )
    if cells.dtype == pl.Datetime:
        return cells.dt.epoch("us").cast(pl.Float64)
    return cells.to_physical().cast(pl.Float64) if cells.dtype.is_temporal() else sheet.numbers(name)


def by_wall_time(rows: pl.DataFrame, rate: float | None, path: Path) -> tuple[pl.DataFrame, int] | None:
    """The rows in order with `time` in seconds, and how many frames were repeats.

    None if the times cannot tell frames apart: absent, rounded, or frame numbers with no `rate`.
    """
    timed = rows.filter(pl.col("time").is_finite())
    if len(timed) < 0.9 * len(rows):
        return None
    distinct = timed.filter(timed.select("time", "who").hash_rows().is_first_distinct())
    if timed.select("time", "who", "x", "y").hash_rows().n_unique() > 1.5 * len(distinct):
        return None
    distinct = distinct.sort("time", maintain_order=True)
    step = distinct.select(pl.col("time").diff().over("who").median()).item()
    if step is None:  # a single frame
        return distinct, 0
    unit = rate or next((unit for unit in UNITS if STEPS[0] < step / unit < STEPS[1]), None)
    if unit is None:
        return None
    frames = distinct["time"].unique(maintain_order=True)
    repeated = round((len(timed) / len(distinct) - 1) * len(frames))
    if float(np.median(np.diff(frames))) < 0.75 * step:
        distinct = in_step(distinct, step, path)
    return distinct.with_columns(time=distinct["time"].to_numpy() / unit), repeated


def in_step(rows: pl.DataFrame, step: float, path: Path) -> pl.DataFrame:
    """Sensors that each report at their own moments, interpolated to common ones."""
    start = rows["time"][0]
    ticks = np.unique(np.round((rows["time"].to_numpy() - start) / step))
    refuse_too_many(len(ticks), path)
    grid = start + ticks * step
    tracks: list[pl.DataFrame] = []
    for track in rows.drop_nulls(["x", "y"]).partition_by("who"):
        reported = track["time"].to_numpy()
        times = grid[np.searchsorted(grid, reported[0]) : np.searchsorted(grid, reported[-1], "right")]
        before = np.searchsorted(reported, times, "right") - 1
        gaps = np.diff(reported, append=reported[-1])[before]
        heard = (gaps < DROPOUT * step) | (reported[before] == times)
        position = {axis: np.interp(times[heard], reported, track[axis].to_numpy()) for axis in "xyz"}
        tracks.append(track[before[heard]].with_columns(time=times[heard], **position))
    return pl.concat(tracks).sort("time", maintain_order=True)
