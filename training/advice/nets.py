"""The nets of the double-team advice."""

import torch
from torch import Tensor, nn

from weakside.kernels.value.record import MATES
from weakside.training.value.net import PARTS, PlayerNet


def dueling(value: Tensor, own: Tensor, by_mate: Tensor) -> Tensor:
    """Q from a state's value and its advantages. Only the four that go by teammate are centred.

    Centred together with them, the one way to stay home would be measured mostly against doubling.
    """
    centring = torch.eye(MATES, device=by_mate.device) - 1 / MATES
    return value + torch.cat([own, by_mate @ centring], dim=1)


class ActionNet(nn.Module):
    """A score for each action, of which the last four go by teammate. Given a `level`, all start there."""

    def __init__(self, actions: int, width: int, level: float | None = None) -> None:
        super().__init__()
        self.players, self.level = PlayerNet(width), level or 0.0
        self.own, self.by_mate = nn.Linear(2 * width, 1 + actions - MATES), nn.Linear(width, 1, bias=False)
        if level is not None:
            for weights in (*self.own.parameters(), *self.by_mate.parameters()):
                nn.init.zeros_(weights)

    def forward(self, state: Tensor) -> Tensor:
        play, each = self.players(*torch.split(state, PARTS, dim=1)[-2:])
        own, by_mate = self.own(play), self.by_mate(each.view(-1, self.players.width)).view(-1, MATES)
        return dueling(self.level + own[:, :1], own[:, 1:], by_mate)


class Adviser(nn.Module):
    """What ships: each action's value, and then the odds that it is taken."""

    def __init__(self, values: nn.Module, habit: nn.Module) -> None:
        super().__init__()
        self.values, self.habit = values, habit

    def forward(self, state: Tensor) -> Tensor:
        return torch.cat([self.values(state), self.habit(state).softmax(1)], dim=1)
