"""Signed nets as they ship. Live, an operation costs more than its arithmetic, so they take as few as can be.

Rows here are linear forms of the layer before, whose last column is the constant.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from weakside.kernels.features.record import FEATURES
from weakside.training.eav.nets import FirstLayer, SignedNet, picker

LONE_THREE = 0.45  # the share of threes made with no defender within 16 ft, in 2014-15
NO_CEILING = 16.0  # log-odds, for a two
OFF = 1e4  # taken from a unit to silence it


def forms(weight: Tensor, constant: Tensor) -> Tensor:
    return torch.cat([weight, constant[:, None]], dim=1)


def layer_of(rows: Sequence[Tensor]) -> nn.Linear:
    matrix = torch.cat(list(rows))
    layer = nn.Linear(matrix.shape[1] - 1, len(matrix))
    layer.weight.data, layer.bias.data = matrix[:, :-1].clone(), matrix[:, -1].clone()
    return layer


def units_of(rows: Sequence[Tensor]) -> tuple[Tensor, ...]:
    """Each of these blocks, and then the constant, as the next layer sees them."""
    sizes = [*map(len, rows), 1]
    return torch.split(torch.eye(sum(sizes)), sizes)


def standardised(layer: FirstLayer, features: Tensor, one: Tensor) -> Tensor:
    inputs = layer.standardise @ features - layer.centre[:, None] * one
    return layer.linear.weight @ inputs + layer.linear.bias[:, None] * one


class Served(nn.Module):
    """The log-odds of one net; or of one for the handler's row and another for a teammate's.

    Then they are shots. On a break either can take a lone runner outside the arc for a layup, so a three has
    a ceiling. A clamp, a minimum and a sum that is only carried on are all written with ReLUs.
    """

    sums: Tensor

    @torch.no_grad()
    def __init__(self, *nets: SignedNet) -> None:
        super().__init__()
        self.shots = len(nets) > 1
        pick = torch.eye(len(FEATURES))
        # The rows on which each net is silent.
        silent = forms(picker([("is_handler", -1.0), ("is_handler", 1.0)]), torch.tensor([1.0, 0.0]))
        ceiling = forms(
            picker([("skill", 1.0), ("spot_value", -NO_CEILING)]).sum(0)[None],
            torch.tensor([LONE_THREE]).logit() + 3 * NO_CEILING,
        )
        used = [net.first.standardise.any(0) for net in nets]
        first = [silent * self.shots, ceiling, -ceiling]
        for net, columns in zip(nets, used, strict=True):
            first += [forms(pick[columns], -end[columns]) for end in (net.low, net.high)]
            first.append(forms(net.limits, net.limit_offsets))

        silent, above, below, *own, one = units_of(first)
        second = [silent, above, below]
        for number, (net, columns) in enumerate(zip(nets, used, strict=True)):
            past_low, past_high, limits = own[3 * number : 3 * number + 3]
            context = net.low[:, None] * one + pick[columns].T @ (past_low - past_high)
            trend = standardised(net.trend, context, one) - limits.sum(0)
            rows = standardised(net.first, context, one), trend, -trend
            second += [row - OFF * silent[number] for row in rows]

        silent, above, below, *own, one = units_of(second)
        weights, base = [], 0 * one
        for number, net in enumerate(nets):
            hidden, rise, fall = own[3 * number : 3 * number + 3]
            weights.append(
                net.weights.weight @ hidden + net.weights.bias[:, None] * one - OFF * silent[number]
            )
            base = base + net.bend.weight @ hidden + rise - fall

        self.first, self.second, self.weights = layer_of(first), layer_of(second), layer_of(weights)
        self.effects = layer_of([forms(net.effects, net.effect_offsets) for net in nets])
        # min(z, ceiling) = relu(z) − relu(−z) − relu(z − ceiling)
        self.base = layer_of([base, -base, base - above + below] if self.shots else [base])
        signs = torch.tensor([1.0, -1.0, 1.0] if self.shots else [1.0])
        self.register_buffer("sums", signs.repeat(self.effects.out_features, 1))
        self.lesser = layer_of([torch.tensor([[1.0, -1.0, -1.0, 0.0]])])

    def forward(self, features: Tensor) -> Tensor:
        hidden = self.second(self.first(features).relu()).relu()
        effects = self.weights(hidden).sigmoid() * self.effects(features)
        log_odds = torch.addmm(self.base(hidden), effects, self.sums)
        return self.lesser(log_odds.relu()) if self.shots else log_odds
