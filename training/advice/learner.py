"""The steps that both kinds of advice share: fit the players' habits, then the values; then try a policy."""

import copy
from dataclasses import dataclass, replace
from typing import NamedTuple

from scipy.special import softmax
from torch import Tensor, from_numpy, nn

from weakside.analysis.measures.bootstrap import Estimate
from weakside.engine.models.advice import Mask, choose
from weakside.engine.models.evidence import Row
from weakside.kernels.records import Floats
from weakside.training.advice.nets import Adviser, Anchored, PlayerNet, usual_of
from weakside.training.advice.off_policy import OffPolicy, Tally, always, heeding
from weakside.training.advice.q_learning import Schedule, fit_habit, fit_values, following, greedy, scores_of
from weakside.training.advice.transitions import Transitions

HABIT_WIDTH, VALUE_WIDTH = 32, 16  # what players do is far easier to learn than what it is worth
HABIT = Schedule(rounds=8, rows=150_000, rate=5e-3, decay=0.01)
VALUES = Schedule(rounds=12, rows=60_000, decay=1.0, trace=0.7)
CRITIC = replace(VALUES, rounds=6, rate=1e-3)  # it starts from the fitted values
LEAST_USUAL = 0.05
# No real possession follows a policy at all of its twenty decisions, so the games can hardly judge that.
# They can judge players who take the advice this often, and otherwise play as they do.
HEEDED = 0.1


class Scored(NamedTuple):
    """Play, with each action's value, the chance that players take it, and whether that is often enough."""

    play: Transitions
    q: Floats
    habit: Floats
    usual: Mask

    def advice(self, margins: Floats) -> Floats:
        return always(choose(self.q, self.usual, margins), len(margins))


def fit_adviser(play: Transitions, slopes: Tensor, schedule: Schedule = VALUES) -> Adviser:
    """`slopes` is (actions, features): the linear guess at the values that the net corrects."""
    habit = fit_habit(PlayerNet(len(slopes), HABIT_WIDTH), play, HABIT)
    usual = usual_of(from_numpy(scores_of(habit, play.state)), LEAST_USUAL).numpy()
    values = Anchored(PlayerNet(len(slopes), VALUE_WIDTH), slopes, float(play.outcome.mean()))
    return Adviser(fit_values(values, play, greedy(usual), schedule), habit, LEAST_USUAL)


def scored(adviser: Adviser, play: Transitions) -> Scored:
    habit = scores_of(adviser.habit, play.state)
    usual = usual_of(from_numpy(habit), adviser.least).numpy()
    return Scored(play, scores_of(adviser.values, play.state), softmax(habit, axis=1), usual)


@dataclass
class Trial:
    """Policies tried on held-out play. Their critics are fitted on `known`, starting from `values`."""

    values: nn.Module
    known: Scored
    unseen: Scored

    def __post_init__(self) -> None:
        self.judge = OffPolicy(self.unseen.play, self.unseen.habit)
        self.players = self.judge.players()
        # Near the players' own policy any fair critic will do, so all such policies share theirs.
        self._critic = self._critic_of(self.known.habit)
        usual = self.unseen.usual
        self.placebo = self.heeded((usual / usual.sum(1, keepdims=True)).astype(self._critic.dtype))

    def heeded(self, advice: Floats) -> Tally:
        return self.judge.policy(heeding(advice, self.unseen.habit, HEEDED), self._critic)

    def gains(self, margins: Floats) -> "Gains":
        """What the policy with these margins adds to the reward of a possession."""
        judge, advice = self.judge, self.unseen.advice(margins)
        heeded, obeyed = (
            self.heeded(advice),
            judge.policy(advice, self._critic_of(self.known.advice(margins))),
        )
        return Gains(
            judge.worth(self.players),
            judge.gain(heeded, self.players),
            judge.gain(heeded, self.placebo),
            judge.gain(obeyed, self.players),
            judge.effective_episodes(advice),
        )

    def _critic_of(self, policy: Floats) -> Floats:
        critic = fit_values(copy.deepcopy(self.values), self.known.play, following(policy), CRITIC)
        return scores_of(critic, self.unseen.play.state)


class Gains(NamedTuple):
    players: Estimate
    heeded: Estimate
    # Over advice drawn at random from the usual actions. Players see more than the tracking does, so merely
    # acting can look good; this is the part of the gain that the choice of action earns.
    over_placebo: Estimate
    obeyed: Estimate
    effective: float

    @property
    def passed(self) -> bool:
        return above_zero(self.heeded) and above_zero(self.over_placebo)

    def rows(self, unit: str) -> list[Row]:
        worth = f"the games amount to only {self.effective:.0f} such possessions"
        return [
            row(f"Gain from taking the advice at one decision in {1 / HEEDED:.0f}", self.heeded, unit),
            row("The same, over taking random advice as often", self.over_placebo, unit),
            row(f"Gain from always taking it ({worth})", self.obeyed, unit),
        ]


def above_zero(estimate: Estimate) -> bool:
    return estimate["low"] is not None and estimate["low"] > 0


def row(label: str, estimate: Estimate, unit: str) -> Row:
    return Row(label, estimate["value"], estimate["low"], estimate["high"], unit)


def tested_on(play: Transitions, count: int, things: str) -> str:
    return f"{count:,} {things} from {len(set(play.game.tolist()))} games that it never saw"
