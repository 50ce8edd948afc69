"""Trying a policy on held-out play: the test that both kinds of advice must pass."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from weakside.analysis.measures.bootstrap import Estimate
from weakside.engine.models.evidence import Row
from weakside.kernels.records import Floats
from weakside.training.advice.off_policy import OffPolicy, always, heeding
from weakside.training.advice.plays import Decisions
from weakside.training.advice.policy import choices, usual_in
from weakside.training.advice.transitions import Transitions

# No real possession follows a policy at all of its twenty decisions, so the games can hardly judge that.
# They can judge players who take the advice this often, and otherwise play as they do.
HEEDED = 0.1


class Gains(NamedTuple):
    """What taking the advice now and then adds to the reward of an attack."""

    heeded: Estimate
    # Over advice drawn at random from the usual actions. Players see more than the tracking does, so merely
    # acting can look good; this is the part of the gain that the choice of action earns.
    over_placebo: Estimate


class Verdict(NamedTuple):
    luck_free: Gains
    real: Gains

    @property
    def passed(self) -> bool:
        """Luck-free values lean on our shot net, so real points must at least point the same way."""
        return all(map(above_zero, self.luck_free)) and all((gain["value"] or 0) > 0 for gain in self.real)

    def rows(self, unit: str) -> list[Row]:
        return [
            row(
                f"Gain from taking the advice at one decision in {1 / HEEDED:.0f}",
                self.luck_free.heeded,
                unit,
            ),
            row("The same, over taking random advice as often", self.luck_free.over_placebo, unit),
            row("The gain in real points", self.real.heeded, unit),
            row("The same, over random advice", self.real.over_placebo, unit),
        ]


class Trial(NamedTuple):
    """Held-out play, with the odds of each action, and its value if the players then play as they do."""

    unseen: Decisions
    habit: Floats
    critic: Floats

    def verdict(self, q: Floats, margins: list[float], any_action: bool = False) -> Verdict:
        """Of the policy that takes the best by `q` of the usual actions, or of any."""
        usual = usual_in(self.habit)
        advice = always(choices(q, usual | any_action, margins), len(margins))
        placebo = (usual / usual.sum(1, keepdims=True)).astype(advice.dtype)

        def gains(play: Transitions) -> Gains:
            judge = OffPolicy(play, self.habit)
            ours, random = (
                judge.policy(heeding(each, self.habit, HEEDED), self.critic) for each in (advice, placebo)
            )
            return Gains(judge.gain(ours, judge.players()), judge.gain(ours, random))

        return Verdict(gains(self.unseen.play), gains(replace(self.unseen.play, outcome=self.unseen.real)))


def above_zero(estimate: Estimate) -> bool:
    return estimate["low"] is not None and estimate["low"] > 0


def row(label: str, estimate: Estimate, unit: str) -> Row:
    return Row(label, estimate["value"], estimate["low"], estimate["high"], unit)


def tested_on(games: NDArray[np.str_], count: int, things: str) -> str:
    return f"{count:,} {things} from {len(set(games.tolist()))} games that it never saw"
