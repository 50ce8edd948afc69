"""The default set's nets: calibrated, aware of the shooter and of closeouts, and bound by common sense.

Inputs and penalties were chosen by cross-validation over games outside the test split.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl
import torch
from scipy.special import logit
from torch import nn

from weakside.kernels.features.record import FEATURES, OBSTACLES, PASSING, PRESSURE, THREAT
from weakside.training.eav.fit import features_of, fit, offset_to_outcomes, predict
from weakside.training.eav.nets import Limit, SignedNet
from weakside.training.eav.rows import GATHER_SECONDS, Rows, zone_of
from weakside.training.eav.served import Served

SHOT_CONTEXT = ("spot_distance", "spot_angle", "speed", "speed_along", "height", "chance_time", "shot_clock")
RELEASE_CONTEXT = (*SHOT_CONTEXT, "touch_time")
CATCH_CONTEXT = (*SHOT_CONTEXT, "spot_value", "pass_length", "passer_rim_distance", "defense_speed")
PASS_CONTEXT = (*SHOT_CONTEXT, *PASSING, "pass_length", "passer_rim_distance", "pass_angle", "line_room")

SHOT_EFFECTS = {"skill": 2.0} | dict.fromkeys(PRESSURE, -2.0)
PASS_EFFECTS = dict.fromkeys(THREAT + OBSTACLES, -4.0)

# Players try only what is on, so the data cannot show how bad the rest is. Each limit starts where only
# a few attempts in a hundred lie beyond it.
OUT_OF_BOUNDS = Limit("line_room", -1.0, -3.0)
SHOT_LIMITS = (Limit("spot_distance", 27.0, 0.2), Limit("behind_board", 0.6, 3.0), OUT_OF_BOUNDS)
PASS_LIMITS = (
    Limit("blockers", 1.5, 2.5),
    Limit("race_won", 1.2, 1.5),
    Limit("fronting", 0.7, 8.0),
    Limit("pass_length", 40.0, 0.12),
)

BATCH, RATE = 1024, 0.03
EPOCHS, FEWEST_STEPS = 25, 400
# The L2 penalty on a net's bends is this over the number of rows, so it fades as data grows. Rare failed
# passes need the most of it, and the catch net's smooth labels the least.
PASS_PENALTY, SHOT_PENALTY, CATCH_PENALTY = 25.0, 5.0, 1.5

# Receivers shoot when it is on. The shots that they passed up count for little, and so rule only where
# real ones are rare.
PASSED_UP_WEIGHT = 0.03
# Passes, too, are thrown when they are on: a lob to a centre is a dunk, but most centres are covered. All the
# teammates who got no pass weigh this much against the real shots, and so rule where those are rare.
UNTHROWN_SHOT_SHARE, UNTHROWN_PASS_SHARE = 0.3, 0.015
RACE_COST = 2.0  # in log-probability, for each defender who would beat the ball by a wide margin
ZONE_PRIOR_SHOTS = 50  # a zone's correction counts for half at this many


def signed_net(
    context: Sequence[str],
    effects: Mapping[str, float],
    limits: Sequence[Limit],
    rows: pl.DataFrame,
    penalty: float,
) -> SignedNet:
    net = SignedNet(context, effects, limits, features_of(rows))
    rate = np.average(rows["outcome"], weights=rows["weight"]).clip(0.01, 0.99)
    net.shift(float(logit(rate)))
    bends = net.bends()
    others = [parameter for parameter in net.parameters() if not any(parameter is bend for bend in bends)]
    optimiser = torch.optim.Adam(others, RATE, fused=True)
    optimiser.add_param_group({"params": bends, "weight_decay": penalty / float(rows["weight"].sum())})
    fit(net, rows, optimiser, max(EPOCHS * len(rows) // BATCH, FEWEST_STEPS), BATCH)
    return net


def thrown_examples(release: nn.Module, catches: pl.DataFrame) -> pl.DataFrame:
    """The scene at a pass, labelled by the shot after the catch, so that the closeout is learned.

    One make or miss says little, so the label is what the release net thinks of that shot, corrected by how
    such shots fell in its zone.
    """
    expected, outcome = pl.col("expected"), pl.col("outcome")
    correction = (outcome - expected).sum().over("zone") / (pl.len().over("zone") + ZONE_PRIOR_SHOTS)
    # EAV multiplies by the value of the spot, so a layup off a catch outside the arc must not teach it.
    catches = catches.filter(
        pl.coalesce("value", pl.col("then").struct["spot_value"]) == pl.col("spot_value")
    )
    return catches.with_columns(expected=predict(release, catches["then"].struct.unnest())).select(
        *FEATURES,
        outcome=(expected + correction).clip(0, 1),
        weight=pl.when(outcome.is_null()).then(PASSED_UP_WEIGHT).otherwise(1.0),
    )


def unthrown_examples(release: nn.Module, rows: Rows) -> pl.DataFrame:
    """Teammates who got no pass, labelled as if the defense recovered to the usual contest of that zone."""
    zone = zone_of(pl.col("spot_distance"), pl.col("spot_value"))
    usual = rows.shots.group_by(zone=zone).agg(pl.col(PRESSURE).mean())
    recovered = (
        rows.unthrown.with_columns(zone=zone, touch_time=GATHER_SECONDS)
        .join(usual, "zone", "left", suffix="_usual", maintain_order="left")
        .with_columns(pl.max_horizontal(name, f"{name}_usual") for name in PRESSURE)
    )
    weight = UNTHROWN_SHOT_SHARE * rows.catches["outcome"].count() / len(recovered)
    return rows.unthrown.select(*FEATURES, outcome=predict(release, recovered), weight=weight)


def catch_net(release: nn.Module, rows: Rows) -> SignedNet:
    examples = [thrown_examples(release, rows.catches), unthrown_examples(release, rows)]
    taught = pl.concat(examples, how="vertical_relaxed")
    return signed_net(CATCH_CONTEXT, SHOT_EFFECTS, SHOT_LIMITS, taught, CATCH_PENALTY)


def pass_net(rows: Rows) -> SignedNet:
    """Fitted to real passes and, where those are rare, to the race between the ball and the defenders."""
    by_race = rows.unthrown.select(
        *FEATURES,
        outcome=(-RACE_COST * pl.col("race_won") - pl.col("blockers")).exp(),
        weight=UNTHROWN_PASS_SHARE * len(rows.passes) / len(rows.unthrown),
    )
    taught = pl.concat([rows.passes.select(by_race.columns), by_race], how="vertical_relaxed")
    net = signed_net(PASS_CONTEXT, PASS_EFFECTS, PASS_LIMITS, taught, PASS_PENALTY)
    net.shift(offset_to_outcomes(net, rows.passes))
    return net


def fit_nets(rows: Rows) -> dict[str, nn.Module]:
    release = signed_net(RELEASE_CONTEXT, SHOT_EFFECTS, SHOT_LIMITS, rows.shots, SHOT_PENALTY)
    return {"pass": Served(pass_net(rows)), "shot": Served(release, catch_net(release, rows))}
