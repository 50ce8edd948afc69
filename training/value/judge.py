"""How well the value net foretells points, on games that it never saw. Intervals are over games."""

import numpy as np
import polars as pl
from sklearn.ensemble import HistGradientBoostingRegressor

from weakside.analysis.measures.bootstrap import Column, mean
from weakside.kernels.records import Floats
from weakside.kernels.value.record import EPV, HOLD, SHOOT, Q
from weakside.training.eav.scores import Figures, estimate
from weakside.training.value.net import column
from weakside.training.value.states import States
from weakside.training.value.ticks import Ticks

BALL_AND_CLOCKS = [column(name) for name in ("clock", "period_ending", "depth", "side", "rim_distance")]
MOST_ROWS = 200_000  # for the baseline, which has little to learn
LAST_POSSESSION = 24.0  # s of a period, in which the clock alone tells much
OUTCOMES = ("luck_free", "points")
WITH_HANDLER = pl.col("held") & (pl.col("ending") >= 0)


def ball_and_clocks(states: Floats | States, outcome: Floats, unseen: Floats | States) -> Floats:
    """The outcome to expect from nothing but where the ball is and the clocks."""
    every = len(states) // MOST_ROWS + 1
    trees = HistGradientBoostingRegressor(
        learning_rate=0.07, max_depth=4, min_samples_leaf=300, early_stopping=False, random_state=0
    )
    trees.fit(states[::every, BALL_AND_CLOCKS], outcome[::every])
    expected: Floats = trees.predict(unseen[:, BALL_AND_CLOCKS])
    return expected


def r_squared(outcome: Column, forecast: Column) -> float:
    spread = outcome.var() if len(outcome) else 0
    return float(1 - np.square(outcome - forecast).mean() / spread) if spread else np.nan


def r_squared_gained(outcome: Column, forecast: Column, baseline: Column) -> float:
    return r_squared(outcome, forecast) - r_squared(outcome, baseline)


def slope(outcome: Column, forecast: Column) -> float:
    spread = forecast.var() if len(forecast) else 0
    return float(((forecast - forecast.mean()) * outcome).mean() / spread) if spread else np.nan


def calibration(rows: pl.DataFrame, forecast: str) -> Figures:
    return {
        outcome: {
            "mean_error": estimate(mean, rows, pl.col(forecast) - pl.col(outcome)),
            "slope": estimate(slope, rows, outcome, forecast),
        }
        for outcome in OUTCOMES
    }


def accuracy(rows: pl.DataFrame) -> Figures:
    return {
        outcome: {
            "net": estimate(r_squared, rows, outcome, "epv"),
            "ball_and_clocks": estimate(r_squared, rows, outcome, "baseline"),
            "gained": estimate(r_squared_gained, rows, outcome, "epv", "baseline"),
        }
        for outcome in OUTCOMES
    }


def value_figures(known: Ticks, unseen: Ticks, scores: Floats) -> Figures:
    """`scores` are the net's for the `unseen` ticks. Only those with a handler count."""
    taught = known.labels.select(WITH_HANDLER).to_series().to_numpy()
    rows = unseen.labels.with_columns(
        epv=scores[:, EPV].copy(),
        q=scores[:, Q][np.arange(len(scores)), unseen.labels["action"].to_numpy()],
        baseline=ball_and_clocks(
            known.states.where(taught), known.labels["luck_free"].to_numpy()[taught], unseen.states
        ),
    ).filter(WITH_HANDLER)
    action = pl.col("action")
    taken = {"hold": action == HOLD, "shot": action == SHOOT, "pass": action > SHOOT}
    return {
        "games": rows["game_id"].n_unique(),
        "ticks": len(rows),
        "spread": {outcome: round(float(rows[outcome].to_numpy().std()), 3) for outcome in OUTCOMES},
        "r_squared": accuracy(rows),
        "r_squared_before_the_last_possession": accuracy(rows.filter(pl.col("game_clock") > LAST_POSSESSION)),
        "calibration": {"scene": calibration(rows, "epv")}
        | {name: calibration(rows.filter(condition), "q") for name, condition in taken.items()},
    }
