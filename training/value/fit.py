"""Fitting the value net: to what followed each tick, as far as its own later values do not say it better."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from weakside.kernels.records import ON_COURT, Floats
from weakside.kernels.value.record import EPV, HOLD, PLAYER_FEATURES, SHOOT
from weakside.training.progress import shown
from weakside.training.value.net import AFTER_A_MISS, SHOT, Served, ValueNet, column
from weakside.training.value.states import States
from weakside.training.value.ticks import NO_ACTION, Ticks

AVERAGED_EVERY, AVERAGE_KEPT = 8, 0.97  # steps; the share of the running mean of the weights kept each time
WARM_ROUNDS = 2  # before the net's own values are worth learning from
CHOICE_WEIGHT = 0.1  # of the loss on what players do, beside that on points
LOW_RATE_CHOICES = 0.1  # at a low rate quick passes go unseen, so those games say little about choices
# Players try only what is on. Where they never do, an option keeps its value by the pass and shot nets.
GUESS_WEIGHT = 0.003
PLAYER_NOISE = 0.25  # without it, the net tells lineups apart and learns each one's luck by heart
UNKNOWN_SHARE = 0.1  # of rows shown with no word on the players, and of rows with no ball height

RISKS = [column("risk", mate) for mate in range(1, ON_COURT)]
PLAYERS = [column(name, attacker) for name in PLAYER_FEATURES for attacker in range(ON_COURT)]
HEIGHTS = [
    column(name)
    for name in ("has_height", "ball_height", "overhead", "rise", "flight_height", "flight_rise", "lofted")
]


@dataclass(frozen=True)
class Design:
    width: int = 32
    rounds: int = 10
    rows: int = 250_000  # drawn for each round, or as many as there are
    batch: int = 512
    rate: float = 4e-3
    decay: float = 0.35
    horizon: float = (
        2.0  # s, on average, after which a target takes the net's value in place of what followed
    )


@torch.no_grad()
def scene_values(net: nn.Module, states: States) -> Floats:
    return states.scored(lambda rows: net(torch.from_numpy(rows))[:, EPV].numpy().copy())


def returns(ticks: Ticks, values: Floats, horizon: float) -> Floats:
    """TD(λ): for each tick, a mix of the values from there on and of the attack's luck-free result.

    A ball in the air hides what the handler knew, so only ticks at which he is deciding lend their values.
    """
    result, step, elapsed, action = (
        ticks.labels[name].to_numpy() for name in ("luck_free", "step", "elapsed", "action")
    )
    deciding = action != NO_ACTION
    values = values - (values - result)[deciding].mean()  # an offset would be handed back from round to round
    kept = np.where(deciding, np.exp(-np.diff(elapsed, append=0).clip(0) / horizon), 1.0)
    mixed, rows = result.copy(), np.flatnonzero(step == 0)
    while len(rows := rows[(rows > 0) & (step[rows - 1] > 0)] - 1):
        mixed[rows] = values[rows] + kept[rows] * (mixed[rows + 1] - values[rows])
    return mixed


def blurred(states: Tensor) -> Tensor:
    players, heights = torch.rand(2, len(states), 1) > UNKNOWN_SHARE
    states[:, PLAYERS] = players * (
        states[:, PLAYERS] + PLAYER_NOISE * torch.randn(len(states), len(PLAYERS))
    )
    states[:, HEIGHTS] *= heights
    return states


def loss_of(net: ValueNet, states: Tensor, targets: Tensor, choices: Tensor) -> Tensor:
    """`targets` are the scene's and the action's; `choices` the action, the option and `full_rate`."""
    epv, q, habit, likely = net(states)
    shot = 1 + AFTER_A_MISS + states[:, list(SHOT)] @ torch.tensor([*SHOT.values()])[:, None]
    guess = torch.cat([shot, (1 - states[:, RISKS]) * q[:, [HOLD]].detach()], dim=1)
    action, option, full_rate = choices.T
    deciding, action = action != NO_ACTION, action.clamp(min=0)
    taken = (q.gather(1, action[:, None])[:, 0] - targets[:, 1]).square() * (1 + (action != HOLD))
    untried = GUESS_WEIGHT * (q[:, SHOOT:] - guess).square().sum(1)
    soon = (option[:, None] == torch.arange(ON_COURT)).float()
    chosen = cross_entropy(habit, action, reduction="none")
    chosen = chosen + binary_cross_entropy_with_logits(likely, soon, reduction="none").sum(1) / 2
    chosen = CHOICE_WEIGHT * torch.where(full_rate > 0, 1.0, LOW_RATE_CHOICES) * chosen
    loss: Tensor = ((epv[:, 0] - targets[:, 0]).square() + deciding * (taken + untried + chosen)).mean()
    return loss


def fit_value(ticks: Ticks, seed: int, design: Design = Design()) -> Served:
    torch.manual_seed(seed)
    net, states = ValueNet(design.width), ticks.states
    served = Served(net)
    average = AveragedModel(served, multi_avg_fn=get_ema_multi_avg_fn(AVERAGE_KEPT))  # type: ignore[no-untyped-call]
    learned = [weights for weights in net.parameters() if weights.requires_grad]
    optimiser = torch.optim.AdamW(learned, design.rate, weight_decay=design.decay, fused=True)
    steps = max(min(design.rows, len(states)) // design.batch, 2 * AVERAGED_EVERY)
    rate = torch.optim.lr_scheduler.OneCycleLR(optimiser, design.rate, design.rounds * steps, pct_start=0.05)
    choices = torch.tensor(ticks.labels.select("action", "option", "full_rate").to_numpy().astype(np.int64))
    result, ahead = ticks.labels["luck_free"].to_numpy(), ticks.labels.select("step", "jump").to_numpy()
    for round in shown(range(design.rounds), "Fitting the value net"):
        later = (
            result if round < WARM_ROUNDS else returns(ticks, scene_values(average, states), design.horizon)
        )
        targets = torch.tensor(
            np.where(ahead == 0, result[:, None], later[np.arange(len(ahead))[:, None] + ahead])
        )
        for step, rows in enumerate(torch.randint(len(states), (steps, design.batch))):
            optimiser.zero_grad()
            batch = torch.from_numpy(states[rows.numpy()])
            loss_of(net, blurred(batch), targets[rows], choices[rows]).backward()  # type: ignore[no-untyped-call]
            optimiser.step()
            rate.step()
            if step % AVERAGED_EVERY == 0:
                average.update_parameters(served)
    assert isinstance(average.module, Served)
    return average.module.eval()
