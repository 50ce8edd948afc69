"""The value net's shape."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from weakside.engine.models.value import ACTIONS, MATES
from weakside.kernels.records import ON_COURT
from weakside.kernels.value.record import ATTACKER_FEATURES, BALL_FEATURES, PLAY_FEATURES, STATE_SIZE

BALL, PLAY, ATTACKER = len(BALL_FEATURES), len(PLAY_FEATURES), len(ATTACKER_FEATURES)
BALL_WIDTH = 16
POINTS, LOG_ODDS = 0.3, 3.0  # what a score of one stands for
AFTER_A_MISS = 0.3  # points, roughly: the net learns the rest
# The ball's three scores, spread over the scene's value and over the actions' log-odds.
ADDED = torch.tensor([[POINTS], [0.0], [0.0]])
BEGUN = LOG_ODDS * torch.tensor([[0.0] * ACTIONS, [0, 1] + [0] * MATES, [0, 0] + [1] * MATES])


class PlayerNet(nn.Module):
    """Scores for the play as a whole, and for each of the handler's teammates. It does not see the ball.

    Teammates share an encoder and a head, so reordering them reorders their scores and changes nothing else.
    """

    def __init__(self, own: int, by_mate: int, width: int) -> None:
        super().__init__()
        self.teammate = nn.Sequential(nn.Linear(ATTACKER, width), nn.ReLU())
        self.play = nn.Sequential(nn.Linear(PLAY + ATTACKER + width, 2 * width), nn.ReLU())
        self.each = nn.Linear(width, width, bias=False)
        self.group = nn.Linear(2 * width, width)
        self.own = nn.Linear(2 * width, own)
        self.by_mate = nn.Linear(width, by_mate)
        self.width = width

    def forward(self, state: Tensor) -> tuple[Tensor, Tensor]:
        """(rows, own) and (rows, MATES, by_mate)."""
        _, context, mates = torch.split(state, [BALL, PLAY + ATTACKER, MATES * ATTACKER], dim=1)
        mates = self.teammate(mates.reshape(-1, MATES, ATTACKER))
        play = self.play(torch.cat([context, mates.mean(1)], dim=1))
        return self.own(play), self.by_mate((self.each(mates) + self.group(play)[:, None]).relu())


def column(name: str, attacker: int = 0) -> int:
    """Where a feature is in a state."""
    if name in ATTACKER_FEATURES:
        return BALL + PLAY + attacker * ATTACKER + ATTACKER_FEATURES.index(name)
    return (BALL_FEATURES + PLAY_FEATURES).index(name)


def picker(weights: Sequence[Mapping[int, float]]) -> nn.Linear:
    """A fixed layer, each of whose outputs is a weighted sum of a state's columns."""
    layer = nn.Linear(STATE_SIZE, len(weights), bias=False).requires_grad_(False)
    layer.weight.zero_()
    for row, columns in zip(layer.weight, weights, strict=True):
        row[list(columns)] = torch.tensor(list(columns.values()))
    return layer


class Scores(NamedTuple):
    epv: Tensor  # (rows, 1)
    q: Tensor  # (rows, ACTIONS)
    habit: Tensor  # likewise, in log-odds
    likely: Tensor  # (rows, options), in log-odds
    guess: Tensor  # (rows, options): their values by the pass and shot nets alone


class ValueNet(nn.Module):
    """The values of the handler's actions, and the odds that he takes each. The scene's value is their mix.

    A shot's value starts from the shot net's, and a pass's from playing on, less its risk. Passes that are
    thrown are safer than they look, so the net may forgive a small risk, but never a large one.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.players = PlayerNet(4 + BALL_WIDTH, 4, width)
        self.ball = nn.Linear(BALL + 1, BALL_WIDTH)
        self.intent = nn.Linear(
            BALL_WIDTH, 3
        )  # what the ball adds: to the value, a shot's odds and any pass's
        shot = {column("shot_points"): 1.0, column("p_make"): -AFTER_A_MISS}
        self.known = picker([shot, *({column("risk", mate): 1.0} for mate in range(1, ON_COURT))])
        with torch.no_grad():
            for head in (self.players.own, self.players.by_mate, self.intent):
                head.weight.mul_(0.1)
                head.bias.zero_()

    def forward(self, state: Tensor) -> Scores:
        own, by_mate = self.players(state)
        shot, risk = torch.split(self.known(state), [1, MATES], dim=1)
        values, odds, context = torch.split(own, [2, 2, BALL_WIDTH], dim=1)
        hold, fouls = torch.split(POINTS * values, 1, dim=1)
        shoots, shoots_soon = torch.split(LOG_ODDS * (odds - 1), 1, dim=1)
        caught, forgiven, passes, passes_soon = by_mate.unbind(2)
        hold, anchor = 1 + hold, shot + (1 + AFTER_A_MISS)
        kept = 1 - risk * (risk + (1 - risk) * (LOG_ODDS * forgiven - 1).sigmoid())
        q = torch.cat([hold, anchor + fouls, kept * (hold + POINTS * caught)], dim=1)
        habit = torch.cat([0 * hold, shoots, LOG_ODDS * (passes - 1)], dim=1)
        likely = torch.cat([shoots_soon, LOG_ODDS * (passes_soon - 1)], dim=1)
        intent = self.intent((context + self.ball(torch.cat([state[:, :BALL], shot], dim=1))).relu())
        begun = (habit + intent @ BEGUN).softmax(1)
        epv = (begun * q) @ torch.ones(ACTIONS, 1) + intent @ ADDED
        return Scores(epv, q, habit, likely, torch.cat([anchor, (1 - risk) * hold.detach()], dim=1))


class Served(nn.Module):
    """What ships: the columns of an `Outlook`."""

    def __init__(self, net: ValueNet) -> None:
        super().__init__()
        self.net = net
        self.spare = picker([{column("time_to_spare"): 1.5}])  # −3 if a second short, and −2 if just in time

    def forward(self, state: Tensor) -> Tensor:
        epv, q, habit, likely, _ = self.net(state)
        # No game shows a team at the far end with no time to get in range, so the net is not asked.
        in_reach = (self.spare(state) + 3).clamp(0, 1)
        values = in_reach * torch.cat([epv, q], dim=1).relu()
        return torch.cat([values, habit.softmax(1), likely.sigmoid()], dim=1)
