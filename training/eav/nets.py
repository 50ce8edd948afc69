"""The nets' shapes. Each takes whole rows of `FEATURES`, picks its own columns and gives log-odds."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from weakside.kernels.features_record import FEATURES


def picker(weights: Sequence[Mapping[str, float]]) -> Tensor:
    """A matrix with a row for each weighted sum of features."""
    return torch.tensor([[each.get(name, 0.0) for name in FEATURES] for each in weights])


class FirstLayer(nn.Module):
    """A linear layer over some features, standardised. Export folds all of it into one matrix."""

    standardise: Tensor
    centre: Tensor

    def __init__(self, names: Sequence[str], sample: Tensor, width: int) -> None:
        super().__init__()
        pick = picker([{name: 1.0} for name in names])
        self.register_buffer("standardise", pick / (sample @ pick.T).std(0).clamp(min=1e-2)[:, None])
        self.register_buffer("centre", self.standardise @ sample.mean(0))
        self.linear = nn.Linear(len(names), width)

    def forward(self, features: Tensor) -> Tensor:
        weight = self.linear.weight
        return nn.functional.linear(
            features, weight @ self.standardise, self.linear.bias - weight @ self.centre
        )


def paper_net(
    names: Sequence[str], sample: Tensor, widths: Sequence[int], activation: nn.Module
) -> nn.Module:
    layers: list[nn.Module] = [FirstLayer(names, sample, widths[0])]
    for width, following in pairwise([*widths, 1]):
        layers += [activation, nn.Dropout(0.2), nn.Linear(width, following)]
    return nn.Sequential(*layers)


class SignedNet(nn.Module):
    """log-odds = base(context) + Σ weight(context) × effect − Σ limit, with no weight below zero.

    The net learns how much an effect matters in each situation, but cannot turn its sign. The context is
    held to the range seen in training, so beyond it the net is constant and the fixed limits rule.
    An effect is a feature with its largest possible log-odds per unit; a limit is a weighted sum of features
    with the level at which it starts to count.
    """

    low: Tensor
    high: Tensor
    effects: Tensor
    limits: Tensor
    starts: Tensor

    def __init__(
        self,
        context: Sequence[str],
        effects: Mapping[str, float],
        limits: Sequence[tuple[Mapping[str, float], float]],
        sample: Tensor,
        width: int = 32,
    ) -> None:
        super().__init__()
        self.register_buffer("low", sample.quantile(0.002, dim=0))
        self.register_buffer("high", sample.quantile(0.998, dim=0))
        self.register_buffer("effects", picker([{name: most} for name, most in effects.items()]))
        self.register_buffer("limits", picker([weights for weights, _ in limits]))
        self.register_buffer("starts", torch.tensor([-start for _, start in limits]))
        self.first = FirstLayer(context, sample, width)
        self.base = nn.Linear(width, 1)
        self.weights = nn.Linear(width, len(effects))
        nn.init.zeros_(self.weights.weight)
        nn.init.constant_(self.weights.bias, -1.0)

    def forward(self, features: Tensor) -> Tensor:
        hidden = self.first(features.maximum(self.low).minimum(self.high)).relu()
        effects = self.weights(hidden).sigmoid() * (features @ self.effects.T)
        limits = nn.functional.linear(features, self.limits, self.starts).relu()
        # A product with ones, unlike a reduction, sums each row the same way in a batch of any size.
        total = effects @ torch.ones(self.effects.shape[0], 1) - limits @ torch.ones(self.limits.shape[0], 1)
        log_odds: Tensor = self.base(hidden) + total
        return log_odds


class HandlerOrTeammate(nn.Module):
    """The release net for the handler's row, and the catch net for a teammate's."""

    def __init__(self, release: nn.Module, catch: nn.Module) -> None:
        super().__init__()
        self.release, self.catch = release, catch
        self.column = FEATURES.index("is_handler")

    def forward(self, features: Tensor) -> Tensor:
        is_handler = features[:, self.column : self.column + 1] > 0
        return torch.where(is_handler, self.release(features), self.catch(features))
