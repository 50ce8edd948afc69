"""The value net's shape. It runs at every tick, so it is written to export as few operations."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from weakside.kernels.records import ON_COURT
from weakside.kernels.value.record import (
    ACTIONS,
    ATTACKER_FEATURES,
    BALL_FEATURES,
    FIRST_PASS,
    HOLD,
    MATES,
    PLAY_FEATURES,
    SHOOT,
)

BALL, PLAY, ATTACKER = len(BALL_FEATURES), len(PLAY_FEATURES), len(ATTACKER_FEATURES)
PARTS = [ACTIONS, BALL, PLAY + ATTACKER, MATES * ATTACKER]  # of a state
BALL_WIDTH = 16
POINTS, LOG_ODDS = 0.3, 3.0  # what a score of one stands for
AFTER_A_MISS = 0.3  # points, roughly: the net learns the rest

# The first column of each group of the last layer. `BEGUN` is the habit once the ball is seen too.
GROUPS = [ACTIONS, ACTIONS, ACTIONS, ON_COURT, 1]
WORTH, HABIT, BEGUN, LIKELY, ADDED = (sum(GROUPS[:group]) for group in range(len(GROUPS)))


def column(name: str, attacker: int = 0) -> int:
    """Where a feature is in a state."""
    if name in ATTACKER_FEATURES:
        return ACTIONS + BALL + PLAY + attacker * ATTACKER + ATTACKER_FEATURES.index(name)
    return ACTIONS + (BALL_FEATURES + PLAY_FEATURES).index(name)


def spread(scores: Sequence[Mapping[int, float]]) -> Tensor:
    """A matrix that adds each score to some columns of the last layer, with these weights."""
    return torch.tensor([[score.get(column, 0.0) for score in scores] for column in range(sum(GROUPS))])


def odds_scores(option: int) -> list[dict[int, float]]:
    """That he takes an option now, and that he takes it soon."""
    return [{HABIT + SHOOT + option: LOG_ODDS, BEGUN + SHOOT + option: LOG_ODDS}, {LIKELY + option: LOG_ODDS}]


PASSES = range(FIRST_PASS, ACTIONS)
OWN = spread(
    [{WORTH + action: POINTS for action in (HOLD, *PASSES)}, {WORTH + SHOOT: POINTS}, *odds_scores(0)]
)
BY_MATE = [spread([{WORTH + action: POINTS}, *odds_scores(action - SHOOT)]) for action in PASSES]
INTENT = spread([{ADDED: POINTS}, {BEGUN + SHOOT: LOG_ODDS}, {BEGUN + action: LOG_ODDS for action in PASSES}])
# With every score at zero, playing on is worth a point, a shot what the shot net says, and options are rare,
# but a ball that has gone up is a shot.
SHOT = {column("shot_points"): 1.0, column("p_make"): -AFTER_A_MISS}
FIXED = {feature: {WORTH + SHOOT: weight} for feature, weight in SHOT.items()}
FIXED[column("lofted")] = {BEGUN + SHOOT: 2 * LOG_ODDS}
KNOWN = spread([FIXED.get(ACTIONS + BALL + index, {}) for index in range(PLAY + ATTACKER)])
START = spread(
    [
        {WORTH + action: 1 + AFTER_A_MISS * (action == SHOOT) for action in range(ACTIONS)},
        *(dict.fromkeys(score, -LOG_ODDS) for option in range(ON_COURT) for score in odds_scores(option)),
    ]
).sum(1)


class PlayerNet(nn.Module):
    """What the net makes of the play as a whole, and of each of the handler's teammates.

    Teammates share their weights, so reordering them reorders their parts and changes nothing else.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.teammate = nn.Linear(ATTACKER, width)
        self.play = nn.Linear(PLAY + ATTACKER + width, 2 * width)
        self.each = nn.Linear(width, width)
        self.group = nn.Linear(2 * width, width, bias=False)
        self.width = width

    def forward(self, context: Tensor, mates: Tensor) -> tuple[Tensor, Tensor]:
        """The last two PARTS of a state in; (rows, 2 × width) and (rows, MATES × width) out."""
        mates = self.teammate(mates.reshape(-1, ATTACKER)).relu()
        own, pooled = torch.split(self.play.weight, [PLAY + ATTACKER, self.width], dim=1)
        seen = torch.cat([context, mates.view(-1, MATES * self.width)], dim=1)
        play = linear(seen, torch.cat([own, *[pooled / MATES] * MATES], dim=1), self.play.bias).relu()
        each = self.each(mates).view(-1, MATES * self.width)
        return play, torch.addmm(each, play, torch.cat([self.group.weight] * MATES).T).relu()


class Scores(NamedTuple):
    epv: Tensor  # (rows, 1)
    q: Tensor  # (rows, ACTIONS)
    habit: Tensor  # likewise, in log-odds
    likely: Tensor  # (rows, options), in log-odds


class ValueNet(nn.Module):
    """The values of the handler's actions, and the odds that he takes each. The scene's value is their mix.

    Only that mix sees the ball, which shows what he has begun to do.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.players = PlayerNet(width)
        self.ball = nn.Linear(2 * width + BALL, BALL_WIDTH)
        self.own = nn.Linear(2 * width, OWN.shape[1])
        self.by_mate = nn.Linear(width, BY_MATE[0].shape[1])
        self.intent = nn.Linear(BALL_WIDTH, INTENT.shape[1])
        with torch.no_grad():
            for head in (self.own, self.by_mate, self.intent):
                head.weight.mul_(0.1)
                head.bias.zero_()

    def forward(self, state: Tensor) -> Scores:
        stakes, ball, context, mates = torch.split(state, PARTS, dim=1)
        play, each = self.players(context, mates)
        intent = self.ball(torch.cat([play, ball], dim=1)).relu()
        heads = [(OWN, self.own), *((matrix, self.by_mate) for matrix in BY_MATE), (INTENT, self.intent)]
        weight = torch.cat([KNOWN, *(matrix @ head.weight for matrix, head in heads)], dim=1)
        bias = sum((matrix @ head.bias for matrix, head in heads), START)
        last = linear(torch.cat([context, play, each, intent], dim=1), weight, bias)
        worth, habit, begun, likely, added = torch.split(last, GROUPS, dim=1)
        q = stakes * worth
        return Scores(torch.addmm(added, begun.softmax(1) * q, torch.ones(ACTIONS, 1)), q, habit, likely)


class Served(nn.Module):
    """What ships: the columns of an `Outlook`."""

    def __init__(self, net: nn.Module) -> None:
        super().__init__()
        self.net = net

    def forward(self, state: Tensor) -> Tensor:
        epv, q, habit, likely = self.net(state)
        return torch.cat([epv, q, habit.softmax(1), likely.sigmoid()], dim=1).relu()
