"""Turns the steps of the simulation into tracking frames at any rate."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from weakside.engine.frames import unknown_frames
from weakside.feeds.synthetic.athlete import STEP
from weakside.kernels.records import ON_COURT, Records


class Step(NamedTuple):
    number: int
    period: int
    lineup: int
    game_clock: float
    shot_clock: float
    home_score: int
    away_score: int
    ball: complex
    ball_height: float
    players: list[complex]  # home then away, each by id
    handler_id: str | None


def film(steps: Sequence[Step], rate: float) -> tuple[Records, list[str | None]]:
    """The frames from the first of these consecutive steps to just before the last, and their handlers."""
    first, last = (math.ceil(round(step.number * STEP * rate, 6)) for step in (steps[0], steps[-1]))
    times = np.arange(first, last) / rate
    exact = np.round(times / STEP - steps[0].number, 6)
    before = exact.astype(int)
    column = {
        name: np.array(values) for name, values in zip(Step._fields, zip(*steps, strict=True), strict=True)
    }
    # After a substitution the players are in another order, so there is nothing to blend.
    weight = (exact - before) * (column["lineup"][before] == column["lineup"][before + 1])

    def blend(name: str, allowed: NDArray[np.bool_] | bool = True) -> NDArray[Any]:
        start, end = column[name][before], column[name][before + 1]
        return np.asarray(start + ((end - start).T * weight * allowed).T)

    records = unknown_frames(len(times))
    records["time"] = np.round(times, 3)
    records["period"], records["lineup"] = column["period"][before], column["lineup"][before]
    for clock in ("game_clock", "shot_clock"):
        records[clock] = np.round(blend(clock, np.diff(column[clock])[before] < 0), 2)
    records["score"] = np.column_stack([column["home_score"], column["away_score"]])[before]
    ball, players = blend("ball"), blend("players").reshape(-1, 2, ON_COURT)
    records["ball"] = np.column_stack([ball.real, ball.imag, blend("ball_height")])
    records["xy"][:, :, :ON_COURT] = np.stack([players.real, players.imag], axis=-1)
    return records, column["handler_id"][before].tolist()
