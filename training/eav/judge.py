"""A model set's figures on games that it never saw. The exported nets are judged, not the torch ones."""

import numpy as np
import polars as pl

from weakside.analysis.measures.bootstrap import Column, log_loss, mean
from weakside.engine.models.nets import Net
from weakside.engine.models.sets import ModelSet
from weakside.training.eav.fit import features_of
from weakside.training.eav.rows import Rows, zone_of
from weakside.training.eav.scores import Figures, by_zone, estimate, reliability, scores, team_points

BASELINE_STEPS = 20


def forecast(net: Net, rows: pl.DataFrame) -> pl.Series:
    return pl.Series(net(features_of(rows).numpy())[:, 0], dtype=pl.Float64)


def baseline(feature: str, earlier: pl.DataFrame, rows: pl.DataFrame) -> pl.Series:
    """The success rate of `earlier` rows, as a function of one feature."""
    step = (pl.col(feature).rank("ordinal") - 1) * BASELINE_STEPS // pl.len()
    rates = earlier.group_by(step=step).agg(pl.col(feature, "outcome").mean()).sort("step")
    return pl.Series(np.asarray(np.interp(rows[feature], rates[feature], rates["outcome"])))


def net_figures(rows: pl.DataFrame, feature: str, earlier: pl.DataFrame) -> Figures:
    """How the column `p` does, beside one feature alone and beside a constant."""
    rows = rows.with_columns(baseline=baseline(feature, earlier, rows), constant=earlier["outcome"].mean())
    return {
        "rows": len(rows),
        "failures": len(rows.filter(outcome=0)),
        "observed": estimate(mean, rows, "outcome"),
        "net": scores(rows, "p"),
        "baseline": scores(rows, "baseline"),
        "constant": scores(rows, "constant"),
        "reliability": reliability(rows, "p"),
    }


def loss_saved(outcome: Column, probability: Column, rival: Column) -> float:
    return log_loss(outcome, rival) - log_loss(outcome, probability)


def judge(models: ModelSet, paper: ModelSet, rows: Rows, earlier: Rows) -> Figures:
    """`earlier` are the rows it was trained on, from which the baselines come."""
    shots = rows.shots.with_columns(p=forecast(models.shot_net, rows.shots))
    passes = rows.passes.with_columns(p=forecast(models.pass_net, rows.passes))
    catches = rows.catches.drop_nulls("outcome")
    catches = catches.with_columns(
        p=forecast(models.shot_net, catches),
        paper=forecast(paper.shot_net, catches),
        catch_zone=zone_of(pl.col("spot_distance"), pl.col("spot_value")),
    )
    return {
        "games": shots["game_id"].n_unique(),
        "shot": net_figures(shots, "rim_distance", earlier.shots) | {"zones": by_zone(shots, "p")},
        "pass": net_figures(passes, "lane_distance", earlier.passes)
        | {"target_found": estimate(mean, passes.filter(outcome=1), "aimed_at_receiver")},
        "catch": net_figures(catches, "rim_distance", earlier.catches.drop_nulls("outcome"))
        | {
            "zones": by_zone(catches, "p"),
            "catch_zones": by_zone(catches, "p", "catch_zone"),
            "loss_saved": estimate(loss_saved, catches, "outcome", "p", "paper"),
        },
        "points": team_points(shots, "p", earlier.shots),
    }
