"""The default set's nets: calibrated, aware of the shooter and of closeouts, and bound by common sense.

Inputs and penalties were chosen by cross-validation over games outside the test split.
"""

from collections.abc import Mapping, Sequence

import polars as pl
import torch
from torch import nn

from weakside.kernels.features_record import OBSTACLES, PASSING, PRESSURE, THREAT
from weakside.training.eav.fit import features_of, fit, predict
from weakside.training.eav.nets import HandlerOrTeammate, Limit, SignedNet
from weakside.training.eav.rows import Rows

SHOT_CONTEXT = ("spot_distance", "spot_angle", "speed", "speed_along", "height", "chance_time", "shot_clock")
RELEASE_CONTEXT = (*SHOT_CONTEXT, "touch_time")
CATCH_CONTEXT = (*SHOT_CONTEXT, "spot_value", "pass_length", "passer_rim_distance", "defense_speed")
PASS_CONTEXT = (*SHOT_CONTEXT, *PASSING, "pass_length", "passer_rim_distance", "pass_angle", "line_room")

SHOT_EFFECTS = {"skill": 2.0} | dict.fromkeys(PRESSURE, -2.0)
PASS_EFFECTS = dict.fromkeys(THREAT + OBSTACLES, -4.0)

# Players try only what is on, so the data cannot show how bad the rest is. Each limit starts where only
# one or two attempts in a hundred lie beyond it.
OUT_OF_BOUNDS = Limit("line_room", -1.0, -3.0)
SHOT_LIMITS = (Limit("spot_distance", 27.0, 0.2), Limit("behind_board", 0.6, 3.0), OUT_OF_BOUNDS)
PASS_LIMITS = (Limit("blockers", 1.5, 2.5), Limit("race_won", 1.2, 1.5), Limit("pass_length", 36.0, 0.1))

BATCH, RATE = 1024, 0.03
EPOCHS, FEWEST_STEPS = 30, 400
# The L2 penalty on a net's bends is this over the number of rows, so it fades as data grows. Makes and misses
# need more of it than the catch net's smooth labels do.
OUTCOME_PENALTY, SMOOTH_PENALTY = 15.0, 1.5

# Receivers shoot when it is on. The shots that they passed up count for little, and so rule only where
# real ones are rare.
PASSED_UP_WEIGHT = 0.03
ZONE_PRIOR_SHOTS = 50  # a zone's correction counts for half at this many


def signed_net(
    context: Sequence[str],
    effects: Mapping[str, float],
    limits: Sequence[Limit],
    rows: pl.DataFrame,
    penalty: float,
) -> SignedNet:
    net = SignedNet(context, effects, limits, features_of(rows))
    rate = rows.select(pl.col("outcome").mean().clip(0.01, 0.99)).item()
    nn.init.constant_(net.trend.linear.bias, float(torch.logit(torch.tensor(rate))))
    bends = net.bends()
    others = [parameter for parameter in net.parameters() if not any(parameter is bend for bend in bends)]
    optimiser = torch.optim.Adam(others, RATE, fused=True)
    optimiser.add_param_group({"params": bends, "weight_decay": penalty / float(rows["weight"].sum())})
    fit(net, rows, optimiser, max(EPOCHS * len(rows) // BATCH, FEWEST_STEPS), BATCH)
    return net


def catch_net(release: nn.Module, catches: pl.DataFrame) -> nn.Module:
    """From the scene at the pass to the shot after the catch, so that the closeout is learned.

    One make or miss says little, so the label is what the release net thinks of that shot, corrected by how
    such shots fell in its zone.
    """
    expected = pl.col("expected")
    correction = (pl.col("outcome") - expected).sum().over("zone") / (
        pl.len().over("zone") + ZONE_PRIOR_SHOTS
    )
    # EAV multiplies by the value of the spot, so a layup off a catch outside the arc counts two thirds.
    worth = pl.coalesce("value", pl.col("then").struct["spot_value"]) / pl.col("spot_value")
    taught = catches.with_columns(expected=predict(release, catches["then"].struct.unnest())).with_columns(
        outcome=(expected + correction).clip(0, 1) * worth.clip(0, 1),
        weight=pl.when(pl.col("outcome").is_null()).then(PASSED_UP_WEIGHT).otherwise(1.0),
    )
    return signed_net(CATCH_CONTEXT, SHOT_EFFECTS, SHOT_LIMITS, taught, SMOOTH_PENALTY)


def fit_nets(rows: Rows) -> dict[str, nn.Module]:
    release = signed_net(RELEASE_CONTEXT, SHOT_EFFECTS, SHOT_LIMITS, rows.shots, OUTCOME_PENALTY)
    return {
        "pass": signed_net(PASS_CONTEXT, PASS_EFFECTS, PASS_LIMITS, rows.passes, OUTCOME_PENALTY),
        "shot": HandlerOrTeammate(release, catch_net(release, rows.catches)),
    }
