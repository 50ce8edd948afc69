"""Frames and their times, for a table with a time column."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl

from weakside.feeds.providers.assembly import BREAK, carried_on, refuse_too_many
from weakside.feeds.tabular.cells import Sheet, factorize

UNITS = (1.0, 1e3, 1e6, 1e9)  # in a second
STEPS = (0.004, 0.9)  # s between frames: narrow enough that one unit at most fits
DROPOUT = 2.5  # steps without a report, after which a sensor counts as silent
DAY = 86_400e6  # microseconds
INTERVAL = 25 * BREAK  # steps put between two periods whose times each start afresh
MOST_RESTARTS = 8
SIGHTING = ["who", "x", "y"]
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
        times = cells.dt.epoch("us").cast(pl.Float64)
        past_midnight = (times < DAY / 2) & (times.is_between(0.9 * DAY, DAY).any())  # of times with no date
        return times + DAY * past_midnight.cast(pl.Float64)
    return cells.to_physical().cast(pl.Float64) if cells.dtype.is_temporal() else sheet.numbers(name)


def by_wall_time(
    rows: pl.DataFrame, rate: float | None, path: Path
) -> tuple[pl.DataFrame, dict[str, int]] | None:
    """The rows in order with `time` in seconds, and how many frames were dropped, by reason.

    None if the times are of no use: absent, rounded, counting down, or frame numbers with no `rate`.
    """
    timed = rows.filter(pl.col("time").is_finite())
    if len(timed) < 0.9 * len(rows) or counts_down(timed):
        return None
    timed = run_on(timed)
    distinct = timed[factorize(timed.select("time", "who"))[0]]
    if len(factorize(timed.select("time", "who", "x", "y"))[0]) > 1.5 * len(distinct):
        return None
    if not distinct["time"].is_sorted():
        distinct = distinct.sort("time", maintain_order=True)
    step = distinct.select(pl.col("time").diff().over("who").median()).item()
    if step is None:  # a single frame
        return distinct, {}
    unit = rate or next((unit for unit in UNITS if STEPS[0] < step / unit < STEPS[1]), None)
    if unit is None:
        return None
    frames = distinct["time"].unique(maintain_order=True)
    repeated = round((len(timed) / len(distinct) - 1) * len(frames))
    if float(np.median(np.diff(frames))) < 0.75 * step:
        distinct = in_step(distinct, step, path)
    return distinct.with_columns(time=distinct["time"].to_numpy() / unit), {"repeated": repeated}


def counts_down(rows: pl.DataFrame) -> bool:
    """Whether the time column is a second game clock."""
    time, clock = pl.col("time").diff(), pl.col("game_clock").diff()
    return bool(rows.head(50_000).select(((time < 0) & (clock < 0)).sum() > 0.6 * (clock != 0).sum()).item())


def run_on(rows: pl.DataFrame) -> pl.DataFrame:
    """Time that starts again, at each period or where the rows show it, made to run through the game."""
    period = rows["period"] if rows["period"].n_unique() > 1 else restarts(rows)
    if period.n_unique() < 2:
        return rows
    own = rows.with_columns(period=period).filter(who=np.bincount(rows["who"]).argmax())
    own = own.select("period", "time").unique()
    step = own.sort("period", "time").select(pl.col("time").diff().over("period").median()).item()
    return rows.with_columns(
        time=carried_on(rows["time"].to_numpy(), period.to_numpy(), INTERVAL * (step or 1))
    )


def restarts(rows: pl.DataFrame) -> pl.Series:
    """With no period to go by, numbers the runs of rows that begin at the first time with other positions."""
    since = rows["time"].to_numpy() - rows["time"].to_numpy().min()
    again = np.flatnonzero(since[1:] < 0.01 * since[:-1]) + 1
    starts = np.zeros(len(rows))
    if len(again) <= MOST_RESTARTS and since[0] < 0.01 * since.max():
        for before, row in pairwise([0, *again]):
            seen, later = rows[before:row].select(SIGHTING), rows.slice(row, 40).select(SIGHTING)
            same_people = later["who"].is_in(seen["who"].implode()).any() and later["who"].n_unique() > 5
            starts[row] = same_people and len(later.join(seen, SIGHTING, "semi")) < len(later) / 2
    return pl.Series(1 + np.cumsum(starts))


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
