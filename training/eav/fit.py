"""Fitting a net to outcomes."""

import math

import polars as pl
import torch
from scipy.optimize import brentq
from torch import Tensor, nn

from weakside.kernels.features.record import FEATURES
from weakside.training.progress import shown


def features_of(rows: pl.DataFrame) -> Tensor:
    return torch.from_numpy(rows.select(FEATURES).to_numpy(order="c", writable=True)).float()


def fit(
    net: nn.Module, rows: pl.DataFrame, optimiser: torch.optim.Optimizer, steps: int, batch: int
) -> nn.Module:
    """Minimise the cross-entropy of `outcome`, weighted by `weight`, with a rate that falls to nothing."""
    features = features_of(rows)
    outcome, weight = torch.tensor(rows.select("outcome", "weight").cast(pl.Float32).to_numpy()).T[:, :, None]
    weight = weight / weight.mean()
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, steps)
    epochs = math.ceil(steps * batch / len(rows))
    order = torch.cat([torch.randperm(len(rows)) for _ in range(epochs)])
    net.train()
    for step in shown(range(steps), "Fitting a net"):
        drawn = order[step * batch : (step + 1) * batch]
        loss = nn.functional.binary_cross_entropy_with_logits(
            net(features[drawn]), outcome[drawn], weight[drawn]
        )
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
    return net.eval()


@torch.no_grad()
def predict(net: nn.Module, rows: pl.DataFrame) -> pl.Series:
    return pl.Series(net(features_of(rows)).sigmoid()[:, 0].numpy())


@torch.no_grad()
def offset_to_outcomes(net: nn.Module, rows: pl.DataFrame) -> float:
    """The log-odds to add so that the net's mean forecast is the share of these rows that succeeded."""
    log_odds, share = net(features_of(rows)), rows.select(pl.mean("outcome")).item()
    return float(brentq(lambda offset: float((log_odds + offset).sigmoid().mean()) - share, -30, 30))
