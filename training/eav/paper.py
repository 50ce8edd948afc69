"""The two nets as the EAV paper gives them: ten epochs of SGD, dropout, and no player identity."""

import math

import polars as pl
import torch
from torch import nn

from weakside.kernels.features.record import PAPER_PASS, PAPER_SHOT
from weakside.training.eav.fit import features_of, fit
from weakside.training.eav.nets import paper_net
from weakside.training.eav.rows import Rows

EPOCHS = 10
# The paper gives neither the batch size nor the rate.
BATCH, RATE, MOMENTUM = 64, 0.02, 0.9


def descend(net: nn.Module, rows: pl.DataFrame) -> nn.Module:
    optimiser = torch.optim.SGD(net.parameters(), RATE, MOMENTUM)
    return fit(net, rows, optimiser, math.ceil(EPOCHS * len(rows) / BATCH), BATCH)


def pass_net(passes: pl.DataFrame) -> nn.Module:
    """Completed and failed passes weigh the same in all (equation 2), so its output is not a probability."""
    balanced = passes.with_columns(weight=1 / pl.len().over("outcome"))
    return descend(paper_net(PAPER_PASS, features_of(passes), [128], nn.ReLU()), balanced)


def shot_net(shots: pl.DataFrame) -> nn.Module:
    net = paper_net(PAPER_SHOT, features_of(shots), [512] * 4, nn.LeakyReLU())
    return descend(net, shots)


def fit_nets(rows: Rows) -> dict[str, nn.Module]:
    return {"pass": pass_net(rows.passes), "shot": shot_net(rows.shots)}
