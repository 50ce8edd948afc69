"""From labelled ticks to the decisions of handlers and of defenses. An episode is one attack."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from weakside.analysis.measures.double_windows import double_windows
from weakside.analysis.tables.read import GAMES_AT_ONCE
from weakside.kernels.records import NOBODY, Floats
from weakside.kernels.value.record import HOLD, STAY
from weakside.training.advice.transitions import Transitions, steps_within
from weakside.training.value.ticks import NO_ACTION, Ticks

IN_ATTACK = pl.col("ending") >= 0


class Decisions(NamedTuple):
    """The rewards of `play` are luck-free, and `real` holds the points that were really scored."""

    play: Transitions
    real: Floats
    labels: pl.DataFrame


def shooting(ticks: Ticks) -> Decisions:
    """The handlers' decisions, at the ticks at which the engine advises them."""
    acted = (pl.col("action") != HOLD).cast(int)
    due = in_attacks(ticks).filter("decides", pl.col("action") != NO_ACTION)
    # A release can be near enough to two decisions to count for both.
    return decisions(ticks, due.filter(acted.cum_sum().over("game_id", "touch") == acted), 1)


def doubling(ticks: Ticks) -> Decisions:
    """The defenses' decisions, once a second in the half court."""
    rows = ticks.labels.with_row_index("row")
    starts = rows["game_id"].arg_unique()[GAMES_AT_ONCE::GAMES_AT_ONCE]
    parts = (rows[start:end].filter(IN_ATTACK) for start, end in pairwise([0, *starts, len(rows)]))
    return decisions(ticks, pl.concat(map(_defended, parts)), -1)


def _defended(ticks: pl.DataFrame) -> pl.DataFrame:
    windows = double_windows(
        ticks.lazy()
        .with_columns(
            possession="ending",
            time="elapsed",
            handler_id="handler",
            due="defends",
            doubling_open_player_id=pl.col("open").replace(NOBODY, None),
        )
        .drop("handler")
    ).collect()
    left = pl.col("doubling_open_player_id")
    action = (1 + left - (left > pl.col("handler_id"))).fill_null(STAY)
    return windows.with_columns(action=action)


def in_attacks(ticks: Ticks) -> pl.DataFrame:
    return ticks.labels.with_row_index("row").filter(IN_ATTACK)


def decisions(ticks: Ticks, labels: pl.DataFrame, sign: int) -> Decisions:
    attack = labels.select(pl.struct("game_id", "ending").rle_id()).to_series().to_numpy()
    play = Transitions(
        ticks.states[labels["row"].to_numpy()],
        labels["action"].to_numpy().astype(np.intp),
        steps_within(attack),
        sign * labels["luck_free"].to_numpy(),
        labels["game_id"].to_numpy().astype(str),
    )
    return Decisions(play, sign * labels["points"].to_numpy(), labels)
