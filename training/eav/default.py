"""The default set's nets: calibrated, aware of the shooter and of closeouts, and bound by common sense."""

import polars as pl
import torch
from torch import nn

from weakside.kernels.features_record import PASSER, PRESSURE, THREAT
from weakside.training.eav.fit import features_of, fit, predict
from weakside.training.eav.nets import HandlerOrTeammate, SignedNet

RELEASE_CONTEXT = (
    *("spot_distance", "spot_angle", "speed_along", "speed_across"),
    *("height", "touch_time", "chance_time", "shot_clock"),
)
CATCH_CONTEXT = (
    *("spot_distance", "spot_angle", "speed_along", "target_speed"),
    *("height", "pass_length", "passer_rim_distance", "chance_time", "shot_clock"),
)
PASS_CONTEXT = (
    *("pass_length", "passer_rim_distance", "spot_distance", "pass_angle", "backcourt"),
    *("touch_time", "chance_time", "shot_clock", *PASSER),
)
SHOT_EFFECTS = {"skill": 2.0} | dict.fromkeys(PRESSURE, -1.5)
PASS_EFFECTS = dict.fromkeys(THREAT, -2.0)
SHOT_LIMITS = (({"spot_distance": 0.17}, 0.17 * 27), ({"behind_board": 3.0}, 0.0))
PASS_LIMITS = (({"race_won": 2.0}, 1.0),)


def adapt(net: nn.Module, rows: pl.DataFrame) -> nn.Module:
    return fit(net, rows, torch.optim.AdamW(net.parameters(), 5e-3, weight_decay=0.1), 1000, 512)


def pass_net(passes: pl.DataFrame) -> nn.Module:
    net = SignedNet(PASS_CONTEXT, PASS_EFFECTS, PASS_LIMITS, features_of(passes))
    return adapt(net, passes.with_columns(weight=1.0))


def shot_net(shots: pl.DataFrame, catches: pl.DataFrame) -> nn.Module:
    release = SignedNet(RELEASE_CONTEXT, SHOT_EFFECTS, SHOT_LIMITS, features_of(shots))
    adapt(release, shots.with_columns(weight=1.0))
    expected = predict(release, catches["then"].struct.unnest())
    catch = SignedNet(CATCH_CONTEXT, SHOT_EFFECTS, SHOT_LIMITS, features_of(catches))
    adapt(catch, catches.with_columns(outcome=0.3 * pl.col("outcome") + 0.7 * expected, weight=1.0))
    return HandlerOrTeammate(release, catch)
