"""The per-player net, for both kinds of advice."""

import math

import torch
from torch import Tensor, nn

from weakside.engine.models.advice import MATES, SHOOT
from weakside.kernels.features.entities import ATTACKER_FEATURES, DEFENDER_FEATURES, PLAY_FEATURES
from weakside.kernels.records import ON_COURT

ATTACKER, DEFENDER = len(ATTACKER_FEATURES), len(DEFENDER_FEATURES)
CONTEXT = len(PLAY_FEATURES) + ATTACKER  # the play and the handler
PARTS = [CONTEXT, MATES * ATTACKER, ON_COURT * DEFENDER]
SHOT_POINTS = len(PLAY_FEATURES) + ATTACKER_FEATURES.index("shot_points")
P_PASS = ATTACKER_FEATURES.index("p_pass")


def dueling(value: Tensor, own: Tensor, by_mate: Tensor) -> Tensor:
    """Q from a state's value and its advantages. Only the four that go by teammate are centred.

    Centred together with them, the one way to shoot or stay would be measured mostly against passing.
    """
    centring = torch.eye(MATES, device=by_mate.device) - 1 / MATES
    return value + torch.cat([own, by_mate @ centring], dim=1)


class PlayerNet(nn.Module):
    """A score for each action. Teammates share an encoder and a head, and defenders an encoder.

    So reordering the teammates reorders the last four scores, and reordering the defenders changes nothing.
    """

    def __init__(self, actions: int, width: int) -> None:
        super().__init__()
        self.teammate = nn.Sequential(nn.Linear(ATTACKER, width), nn.ReLU())
        self.defender = nn.Sequential(nn.Linear(DEFENDER, width), nn.ReLU())
        self.play = nn.Sequential(nn.Linear(CONTEXT + 2 * width, 2 * width), nn.ReLU())
        self.value = nn.Linear(2 * width, 1)
        self.own = nn.Linear(2 * width, actions - MATES)
        self.group = nn.Linear(2 * width, width)
        self.each = nn.Linear(width, width, bias=False)
        self.by_mate = nn.Linear(width, 1, bias=False)
        self.width = width

    def forward(self, state: Tensor) -> Tensor:
        context, mates, defenders = torch.split(state, PARTS, dim=1)
        mates = self.teammate(mates.reshape(-1, ATTACKER))
        defenders = self.defender(defenders.reshape(-1, DEFENDER))
        pooled = mates.view(-1, MATES, self.width).mean(1), defenders.view(-1, ON_COURT, self.width).mean(1)
        play = self.play(torch.cat([context, *pooled], dim=1))
        each = self.each(mates).view(-1, MATES, self.width) + self.group(play)[:, None]
        by_mate = self.by_mate(each.relu()).view(-1, MATES)
        return dueling(self.value(play), self.own(play), by_mate)


class Anchored(nn.Module):
    """A net's scores added to a fixed linear guess, which is what remains where the games say nothing."""

    def __init__(self, net: PlayerNet, slopes: Tensor, level: float) -> None:
        super().__init__()
        self.net = net
        self.guess = nn.Linear(*slopes.T.shape).requires_grad_(False)
        self.guess.weight.copy_(slopes)
        self.guess.bias.fill_(level)
        for head in (net.value, net.own, net.by_mate):
            for weights in head.parameters():
                nn.init.zeros_(weights)

    def forward(self, state: Tensor) -> Tensor:
        scores: Tensor = self.net(state) + self.guess(state)
        return scores


def shooting_slopes(actions: int, size: int) -> Tensor:
    """A shot is worth what the shot net says, and a pass that fails loses about a point."""
    slopes = torch.zeros(actions, size)
    slopes[SHOOT, SHOT_POINTS] = 1
    for mate in range(MATES):
        slopes[mate - MATES, CONTEXT + mate * ATTACKER + P_PASS] = 1
    return slopes


def usual_of(habit: Tensor, least: float) -> Tensor:
    """The actions that players take at least `least` times as often as their commonest one there."""
    return habit > habit.amax(dim=1, keepdim=True) + math.log(least)


class Adviser(nn.Module):
    """What ships: the values, and which of them rest on enough games to be acted on."""

    def __init__(self, values: nn.Module, habit: nn.Module, least: float) -> None:
        super().__init__()
        self.values, self.habit, self.least = values, habit, least

    def forward(self, state: Tensor) -> tuple[Tensor, Tensor]:
        return self.values(state), usual_of(self.habit(state), self.least)
