"""The nets' shapes. Each takes whole rows of `FEATURES`, picks its own columns and gives log-odds."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from weakside.kernels.features.record import FEATURES

WIDTH = 32
RARE = 0.005  # the share of training rows beyond each end of a context feature's range


def picker(scaled: Iterable[tuple[str, float]]) -> Tensor:
    """A matrix whose rows each pick one feature and scale it."""
    return torch.tensor([[scale * (feature == name) for feature in FEATURES] for name, scale in scaled])


class FirstLayer(nn.Module):
    """A linear layer over some features, standardised. Export folds all of it into one matrix."""

    standardise: Tensor
    centre: Tensor

    def __init__(self, names: Sequence[str], sample: Tensor, width: int) -> None:
        super().__init__()
        pick = picker((name, 1.0) for name in names)
        spread = (sample @ pick.T).std(0)
        # A feature that never varies, as height with no players file, is left out.
        self.register_buffer("standardise", pick / spread.where(spread > 1e-2, torch.inf)[:, None])
        self.register_buffer("centre", self.standardise @ sample.mean(0))
        self.linear = nn.Linear(len(names), width)

    def forward(self, features: Tensor) -> Tensor:
        weight = self.linear.weight
        return linear(features, weight @ self.standardise, self.linear.bias - weight @ self.centre)


def paper_net(
    names: Sequence[str], sample: Tensor, widths: Sequence[int], activation: nn.Module
) -> nn.Module:
    layers: list[nn.Module] = [FirstLayer(names, sample, widths[0])]
    for width, following in pairwise([*widths, 1]):
        layers += [activation, nn.Dropout(0.2), nn.Linear(width, following)]
    return nn.Sequential(*layers)


class Limit(NamedTuple):
    """A fixed cost in log-odds for each unit by which a feature passes `start`; below it if negative."""

    feature: str
    start: float
    cost: float


class SignedNet(nn.Module):
    """log-odds = base(context) + Σ weight(context) × effect − Σ limit, with no weight below zero.

    The net learns how much an effect matters in each situation, but cannot turn its sign. The context is
    held to the range seen in training, so beyond it the net is constant and the limits rule.
    `effects` gives each effect's largest weight, with its sign.
    """

    low: Tensor
    high: Tensor
    effects: Tensor
    effect_offsets: Tensor
    limits: Tensor
    limit_offsets: Tensor

    def __init__(
        self, context: Sequence[str], effects: Mapping[str, float], limits: Sequence[Limit], sample: Tensor
    ) -> None:
        super().__init__()
        low, high = torch.tensor(np.quantile(sample, [RARE, 1 - RARE], axis=0), dtype=torch.float32)
        self.register_buffer("low", low)
        self.register_buffer("high", high)
        self.register_buffer("effects", picker(effects.items()))
        self.register_buffer("effect_offsets", -self.effects @ sample.mean(0))
        self.register_buffer("limits", picker((limit.feature, limit.cost) for limit in limits))
        self.register_buffer("limit_offsets", torch.tensor([-limit.start * limit.cost for limit in limits]))
        self.trend = FirstLayer(context, sample, 1)
        self.first = FirstLayer(context, sample, WIDTH)
        self.bend = nn.Linear(WIDTH, 1, bias=False)
        self.weights = nn.Linear(WIDTH, len(effects))
        nn.init.zeros_(self.trend.linear.weight)
        nn.init.zeros_(self.trend.linear.bias)
        nn.init.constant_(self.weights.bias, -1.5)

    @torch.no_grad()
    def shift(self, log_odds: float) -> None:
        self.trend.linear.bias.add_(log_odds)

    def bends(self) -> list[Tensor]:
        """The parameters without which the net is a logistic regression."""
        return [self.first.linear.weight, self.bend.weight, self.weights.weight]

    def forward(self, features: Tensor) -> Tensor:
        context = features.maximum(self.low).minimum(self.high)
        hidden = self.first(context).relu()
        effects = self.weights(hidden).sigmoid() * linear(features, self.effects, self.effect_offsets)
        limits = linear(features, self.limits, self.limit_offsets).relu()
        total = effects.sum(1, keepdim=True) - limits.sum(1, keepdim=True)
        log_odds: Tensor = self.trend(context) + self.bend(hidden) + total
        return log_odds
