"""Dueling Double Q-learning from logged play, for any net that scores every action of a state."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from weakside.kernels.records import Floats
from weakside.training.advice.policy import Mask
from weakside.training.advice.transitions import END, Transitions
from weakside.training.progress import shown

# The papers' Huber loss bends at one point, which pulls values toward the median: nothing, for a shot.
HUBER_POINTS = 4.0
SCORED_AT_ONCE = 512
FORGOTTEN = 1e-3  # the weight at which a later step no longer counts toward a target

Backup = Callable[[Floats, Floats], Floats]


@dataclass(frozen=True)
class Schedule:
    """The target net is frozen for a round, in which the net sees `rows` rows (or all) once."""

    rounds: int
    rows: int
    rate: float = 2e-3
    decay: float = 0.1
    batch: int = 512
    trace: float = 0.0  # Peng's λ: how much of a target is what happened next, rather than the net's guess


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@torch.no_grad()
def scores_of(net: nn.Module, states: Floats) -> Floats:
    net.to(device()).eval()
    chunks = torch.split(torch.from_numpy(states), SCORED_AT_ONCE)
    return torch.cat([net(chunk.to(device())).cpu() for chunk in chunks]).numpy()


class Descent:
    """AdamW over random batches, at a rate that falls to nothing by the last round."""

    def __init__(self, net: nn.Module, states: Floats, schedule: Schedule) -> None:
        self._net, self._states, self._schedule = net.to(device()), torch.from_numpy(states), schedule
        learned = [weights for weights in net.parameters() if weights.requires_grad]
        self._optimiser = torch.optim.AdamW(learned, schedule.rate, weight_decay=schedule.decay, fused=True)
        steps = schedule.rounds * math.ceil(min(schedule.rows, len(states)) / schedule.batch)
        self._rate = torch.optim.lr_scheduler.CosineAnnealingLR(self._optimiser, steps)

    def round(self, loss: Callable[[Tensor, Tensor], Tensor]) -> None:
        """`loss` is given a batch's scores and its rows."""
        self._net.train()
        drawn = torch.randperm(len(self._states))[: self._schedule.rows]
        for rows in torch.split(drawn, self._schedule.batch):
            self._optimiser.zero_grad()
            loss(self._net(self._states[rows].to(device())), rows.to(device())).backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(self._net.parameters(), 1.0, foreach=True)
            self._optimiser.step()
            self._rate.step()


def fit_habit(net: nn.Module, play: Transitions, schedule: Schedule) -> nn.Module:
    """Make a net's scores the log-odds of what the players did."""
    descent = Descent(net, play.state, schedule)
    actions = torch.from_numpy(play.action).to(device())
    for _ in shown(range(schedule.rounds), "Fitting what defenses do"):
        descent.round(lambda scores, rows: nn.functional.cross_entropy(scores, actions[rows]))
    return net


def taken(scores: Floats, actions: NDArray[np.intp]) -> Floats:
    return np.take_along_axis(scores, actions[:, None], axis=1)[:, 0]


def greedy(usual: Mask) -> Backup:
    """Double Q-learning: the net picks the next action from the usual ones; the target net values it."""
    return lambda online, frozen: taken(frozen, np.where(usual, online, -np.inf).argmax(1))


def following(policy: Floats) -> Backup:
    """For the values of a given policy, whose odds of each action in each row are `policy`."""
    return lambda online, frozen: (policy * online).sum(1)


def targets_of(play: Transitions, values: Floats, trace: float) -> Floats:
    after = play.following
    targets = values
    for _ in range(math.ceil(math.log(FORGOTTEN, trace)) if trace else 1):
        targets = np.where(after == END, play.outcome, (values + trace * (targets - values))[after])
    return targets


def fit_values(net: nn.Module, play: Transitions, backup: Backup, schedule: Schedule) -> nn.Module:
    """Fit a net's scores to the reward to come, with no discount."""
    descent = Descent(net, play.state, schedule)
    actions = torch.from_numpy(play.action).to(device())[:, None]
    frozen = None
    for _ in shown(range(schedule.rounds), "Fitting what it is worth"):
        # The target net is the net of the round before, so its scores stand in for it.
        online = scores_of(net, play.state)
        targets = targets_of(play, backup(online, online if frozen is None else frozen), schedule.trace)
        frozen, wanted = online, torch.from_numpy(targets).to(device())[:, None]

        def loss(scores: Tensor, rows: Tensor, wanted: Tensor = wanted) -> Tensor:
            return nn.functional.huber_loss(scores.gather(1, actions[rows]), wanted[rows], delta=HUBER_POINTS)

        descent.round(loss)
    return net
