"""How good a column of probabilities is. Rows have `game_id` and `outcome`; intervals are over games."""

from typing import Any

import numpy as np
import polars as pl

from weakside.analysis.measures.bootstrap import Column, Estimate, auc, by_game, correlation, log_loss, mean
from weakside.kernels.court import ZONES

BINS = 10
Figures = dict[str, Any]


def estimate(statistic: Any, rows: pl.DataFrame, *columns: str | pl.Expr) -> Estimate:
    values = (rows.select(column).to_series().cast(pl.Float64).to_numpy() for column in columns)
    return by_game(statistic, rows["game_id"].rank("dense").to_numpy(), *values)


def calibration_error(outcome: Column, probability: Column) -> float:
    """The mean gap between forecast and outcome, over ten bins of equal width weighted by their rows."""
    bins = np.minimum((probability * BINS).astype(int), BINS - 1)
    return float(np.abs(np.bincount(bins, outcome - probability)).sum() / len(outcome))


def chance_calibration_error(probability: Column) -> float | None:
    """The calibration error that a perfect forecaster would show on these rows, from luck alone."""
    if not len(probability):
        return None
    outcomes = np.random.default_rng(0).random((200, len(probability))) < probability
    return round(float(np.mean([calibration_error(outcome, probability) for outcome in outcomes])), 4)


def scores(rows: pl.DataFrame, forecast: str) -> Figures:
    return {
        "auc": estimate(auc, rows, "outcome", forecast),
        "log_loss": estimate(log_loss, rows, "outcome", forecast),
        "calibration_error": estimate(calibration_error, rows, "outcome", forecast),
        "chance_calibration_error": chance_calibration_error(rows[forecast].to_numpy()),
        "mean": estimate(mean, rows, forecast),
    }


def agreement(rows: pl.DataFrame, forecast: str) -> Figures:
    return {
        "rows": len(rows),
        "forecast": estimate(mean, rows, forecast)["value"],
        "observed": estimate(mean, rows, "outcome"),
    }


def reliability(rows: pl.DataFrame, forecast: str) -> list[Figures]:
    """Forecast against outcome in ten groups of equal size."""
    tenth = (pl.col(forecast).rank("ordinal") - 1) * BINS // pl.len()
    return [
        agreement(group, forecast) for _, group in rows.sort(forecast).group_by(tenth, maintain_order=True)
    ]


def by_zone(rows: pl.DataFrame, forecast: str, zone: str = "zone") -> Figures:
    return {name: agreement(rows.filter(pl.col(zone) == code), forecast) for code, name in enumerate(ZONES)}


def team_points(shots: pl.DataFrame, forecast: str, earlier: pl.DataFrame) -> Figures:
    """Summed shot values against field-goal points, for each team in each game.

    The paper's adjustment (equation 7) takes a team's shooting from the `earlier` shots, of other games.
    """
    rate = pl.col("outcome").mean()
    quality = earlier.group_by("team_id").agg(rate).sort("team_id")
    quality = quality.select("team_id", standing=(pl.col("outcome") - rate) / pl.col("outcome").std())
    teams = (
        shots.group_by("game_id", "team_id", maintain_order=True)
        .agg(
            shots=pl.len(),
            expected=(pl.col(forecast) * pl.col("value")).sum(),
            points=(pl.col("outcome") * pl.col("value")).sum(),
        )
        .join(quality, "team_id", "left", maintain_order="left")
    )
    adjusted = pl.col("expected") + pl.col("standing").fill_nan(0).fill_null(0) * pl.col("expected").std()
    return {
        "teams": len(teams),
        "raw": estimate(correlation, teams, "expected", "points"),
        "adjusted": estimate(correlation, teams, adjusted, "points"),
        "shot_count": estimate(correlation, teams, "shots", "points"),
        "per_shot": estimate(
            correlation, teams, pl.col("expected") / pl.col("shots"), pl.col("points") / pl.col("shots")
        ),
    }
