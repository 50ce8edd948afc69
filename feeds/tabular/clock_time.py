"""Frames and their times, for a table that has the game clock but no wall time."""

from pathlib import Path

import numpy as np
import polars as pl

from weakside.engine.errors import WeaksideError
from weakside.feeds.providers.assembly import BREAK, Indexes, Numbers, rows_of
from weakside.feeds.tabular.cells import factorize
from weakside.kernels.files.sightings import number_frames

CLOCKS = ("period", "game_clock", "shot_clock")
SIGHTING = (*CLOCKS, "who", "x", "y", "z")
USUAL_STEP = 0.04  # s, for a table whose clock never runs
CORRECTION = 1.5  # s: after a whistle the scorer puts back up to about one
FEWEST_STEPS = 100  # that all go one way, before that is more than luck
STRETCHES, STRETCH = 50, 5_000  # how many, of how many rows
UNEVEN = 1.75  # times the usual drop: what rounding can make of it, and less than a missing frame does


def by_game_clock(rows: pl.DataFrame, people: int, path: Path) -> tuple[pl.DataFrame, dict[str, int]]:
    """The rows of each distinct frame, in order and with a `time`; and those dropped, by reason."""
    rows, unordered = frame_by_frame(rows.filter(differs(*SIGHTING, "event")), path)
    changes = rows.select(differs(*CLOCKS, "event")).to_series().to_numpy(writable=True)
    who = rows["who"].to_numpy(writable=True)
    # Where the ball is listed first, it also opens the frame after one that lacks it.
    openers = np.bincount(who[changes], minlength=people) > 0.8 * changes.sum()
    frame = number_frames(who, changes | (openers[who] & (changes.sum() > 1)), people)
    first_rows = np.flatnonzero(np.append(True, frame[1:] != frame[:-1]))
    fresh = np.flatnonzero(
        np.bincount(frame[factorize(rows.select(SIGHTING))[0]])
    )  # have a row not seen before

    period = rows["period"][first_rows[fresh]].fill_null(0).to_numpy()
    clock = rows["game_clock"].forward_fill().backward_fill()[first_rows[fresh]].to_numpy()
    drops = -np.diff(clock)
    if np.sum(drops < 0) > np.sum(drops > 0):
        raise WeaksideError(
            f"{path}: the game clock counts up, and there is no time column to order the rows by."
        )
    order = order_of_play(period, clock)
    sizes = np.diff(first_rows, append=len(rows))[fresh[order]]
    timed = rows.drop("time", "event")[rows_of(first_rows[fresh[order]], sizes)]
    timed = timed.with_columns(time=np.repeat(elapsed(period[order], clock[order]), sizes))
    return timed, {"repeated": len(first_rows) - len(fresh), "unordered": unordered}


def differs(*columns: str) -> pl.Expr:
    """Whether a row differs from the one above it."""
    above = (pl.col(name).ne_missing(pl.col(name).shift()) for name in columns)
    return pl.any_horizontal(*above, pl.int_range(pl.len()) == 0)


def frame_by_frame(rows: pl.DataFrame, path: Path) -> tuple[pl.DataFrame, int]:
    """Rows sorted some other way, put back in order of the clock; and how many frames that lost.

    Frames that share their clocks, as in a stoppage, are told apart only by the order of each player's rows.
    """
    same_clocks, same_player = ~differs(*CLOCKS, "event"), ~differs("who")
    sample = stretches_of(rows)
    by_clock, by_player, in_runs, backwards = sample.select(
        by_clock=same_clocks.mean() > 0.5,
        by_player=same_player.mean() > 0.5,
        in_runs=(same_clocks & same_player).sum() > 0.02 * pl.len(),
        backwards=sorted_backwards(),
    ).row(0)
    by_position = is_by_position(sample)
    if by_clock and not (in_runs or backwards or by_position):
        return rows, 0
    lost = 0
    if by_position or not (by_clock or by_player):
        rows = rows.unique(SIGHTING, maintain_order=True).with_columns(event=0)
        rows = rows.with_columns(frames=pl.len().over(*CLOCKS, "who").max().over(*CLOCKS))
        lost = int(rows.filter(pl.col("frames") > 1).unique(CLOCKS)["frames"].sum())
        if (rows["frames"] == 1).sum() < len(rows) / 3:
            raise WeaksideError(
                f"{path}: the rows were sorted or shuffled, and with no time column their order is lost."
            )
        rows = rows.filter(frames=1).drop("frames")
    turn = pl.int_range(pl.len()).over(*CLOCKS, "event", "who")
    order = [False, True, True, False, False, False]
    return rows.sort(*CLOCKS, "event", turn, "who", descending=order, maintain_order=True), lost


def stretches_of(rows: pl.DataFrame) -> pl.DataFrame:
    """Enough of a table, from all through it, to tell how it was sorted."""
    step = max(len(rows) // STRETCHES, STRETCH)
    return pl.concat([rows.slice(start, STRETCH) for start in range(0, len(rows), step)], rechunk=True)


def sorted_backwards() -> pl.Expr:
    """Both clocks rise, but the shot clock does not start from 0 as one that counts up does."""
    game_clock, shot_clock = pl.col("game_clock").diff(), pl.col("shot_clock").diff()
    rise = (game_clock > 0).sum() > 2 * (game_clock < 0).sum()
    from_zero = (pl.col("shot_clock").filter(shot_clock < -CORRECTION) < 1).mean().fill_null(0) > 0.5
    return rise & ((shot_clock > 0).sum() > 2 * (shot_clock < 0).sum()) & ~from_zero


def is_by_position(rows: pl.DataFrame) -> bool:
    """Whether rows of the same clocks run one way in x or in y: all of them, or else each player's."""
    pairs = rows.select(pl.col("x", "y").diff(), alike=~differs("period", "game_clock"), own=~differs("who"))
    for steps in (pairs.filter("alike"), pairs.filter("alike", "own")):
        for axis in "xy":
            rising, falling = int((steps[axis] > 0).sum()), int((steps[axis] < 0).sum())
            if rising + falling > FEWEST_STEPS and min(rising, falling) < 0.01 * (rising + falling):
                return True
    return False


def order_of_play(period: Numbers, clock: Numbers) -> Indexes:
    """Stretches of play are sorted by the clock. Within one the file's order holds."""
    breaks = (np.abs(np.diff(clock)) > CORRECTION) | (np.diff(period) != 0)
    stretch = np.concatenate([[0], np.cumsum(breaks)])
    first, last = np.flatnonzero(np.append(True, breaks)), np.flatnonzero(np.append(breaks, True))
    return np.lexsort((stretch, -clock[last][stretch], -clock[first][stretch], period))


def elapsed(period: Numbers, clock: Numbers) -> Numbers:
    """Frames are one step apart, but for where the clock shows that some are missing."""
    drops = -np.diff(clock)
    step, usual_drop = frame_step(drops)
    steps = np.where(drops > UNEVEN * usual_drop, drops, step)
    steps[(np.diff(period) != 0) | (drops < -CORRECTION)] = BREAK
    return np.round(np.concatenate([[0.0], np.cumsum(steps)]), 4)


def frame_step(drops: Numbers) -> tuple[float, float]:
    """The time between frames, and the clock's usual drop: more than that if it is coarsely rounded."""
    moved = np.flatnonzero(drops > 0)
    if not len(moved):
        return USUAL_STEP, USUAL_STEP
    # How far the clock moved, and after how many frames, leaving out cuts and stoppages.
    sizes, waits = drops[moved], np.diff(moved, prepend=moved[0] - 1)
    usual_drop = float(np.median(sizes))
    running = (sizes <= UNEVEN * usual_drop) & (waits <= 2 * np.median(waits) + 1)
    running[0] &= running.sum() == 1  # the first wait began before the table did
    step = float(sizes[running].sum() / waits[running].sum()) if running.any() else usual_drop
    rate = round(1 / step)
    return 1 / rate if abs(rate * step - 1) < 0.02 else round(step, 3), usual_drop
