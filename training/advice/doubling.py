"""Double-team advice and its tests: whether its values track points, the policy, and NBNet beside it."""

import copy
import timeit
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from scipy.special import softmax
from torch import nn

from weakside.analysis.measures.bootstrap import Column, Estimate, by_game, correlation, mean
from weakside.engine.models.advice import DOUBLE_TEAM, doubling_margins
from weakside.engine.models.evidence import Evidence
from weakside.kernels.records import Floats
from weakside.kernels.value.record import DEFENSES, STAY
from weakside.training.advice.nbnet import NBNet
from weakside.training.advice.nets import ActionNet, Adviser
from weakside.training.advice.plays import Decisions
from weakside.training.advice.policy import choices, usual_in
from weakside.training.advice.q_learning import (
    SCORED_AT_ONCE,
    Schedule,
    fit_habit,
    fit_values,
    following,
    greedy,
    scores_of,
    taken,
)
from weakside.training.advice.transitions import END, Transitions
from weakside.training.advice.trial import Trial, above_zero, row, tested_on
from weakside.training.value.judge import ball_and_clocks

MARGIN = 0.2  # points, as published
HABIT_WIDTH, VALUE_WIDTH = 32, 16  # what defenses do is far easier to learn than what it is worth
HABIT = Schedule(rounds=6, rows=150_000, rate=5e-3, decay=0.01)
# Doubles are rare, so more weight decay would erase what tells one man left open from another.
VALUES = Schedule(rounds=12, rows=60_000, decay=0.1, trace=0.7)
CRITIC = replace(VALUES, rounds=6, rate=1e-3)  # it starts from the fitted values
NBNET = Schedule(rounds=8, rows=75_000, rate=1e-3, decay=1.0, batch=256, trace=0.7)
PER_POSSESSION = "points a possession"
DECILES = 10


class Possessions:
    """Held-out attacks, each with the real points that its possession went on to concede."""

    def __init__(self, unseen: Decisions) -> None:
        self._rows = unseen.play.episodes()
        self.games, self.points = unseen.play.game[self._rows[:, 0]], -unseen.real[self._rows[:, 0]]

    def mean(self, values: Floats) -> Column:
        means: Column = np.mean(values[self._rows], axis=1, where=self._rows != END, dtype=float)
        return means

    def fit(self, values: Floats) -> Estimate:
        """How well a possession's mean value tracks the defense's reward."""
        return by_game(correlation, self.games, self.mean(values), -self.points)

    def edge(self, values: Floats, others: Floats) -> Estimate:
        def difference(ours: Column, theirs: Column, reward: Column) -> float:
            return correlation(ours, reward) - correlation(theirs, reward)

        return by_game(difference, self.games, self.mean(values), self.mean(others), -self.points)

    def deciles(self, values: Floats) -> list[Estimate]:
        """Points conceded, from the tenth with the lowest values to that with the highest."""
        tenths = np.array_split(np.argsort(self.mean(values)), DECILES)
        return [by_game(mean, self.games[tenth], self.points[tenth]) for tenth in tenths]

    def share(self, actions: np.ndarray) -> Estimate:
        """The percentage of possessions with a double in them."""
        return by_game(mean, self.games, 100.0 * (self.mean((actions != STAY).astype(np.float32)) > 0))


def habit_in(habit: nn.Module, play: Transitions) -> Floats:
    odds: Floats = softmax(scores_of(habit, play.state), axis=1)
    return odds


def fit_adviser(play: Transitions) -> Adviser:
    habit = fit_habit(ActionNet(DEFENSES, HABIT_WIDTH), play, HABIT)
    values = ActionNet(DEFENSES, VALUE_WIDTH, float(play.outcome.mean()))
    return Adviser(fit_values(values, play, greedy(usual_in(habit_in(habit, play))), VALUES), habit)


def trial_of(adviser: Adviser, known: Transitions, unseen: Decisions) -> Trial:
    policy = following(habit_in(adviser.habit, known))
    critic = fit_values(copy.deepcopy(adviser.values), known, policy, CRITIC)
    return Trial(unseen, habit_in(adviser.habit, unseen.play), scores_of(critic, unseen.play.state))


def defense_value(known: Transitions, unseen: Decisions, q: Floats) -> Evidence:
    play, possessions = unseen.play, Possessions(unseen)
    q, baseline = taken(q, play.action), ball_and_clocks(known.state, known.outcome, play.state)
    fit, edge = possessions.fit(q), possessions.edge(q, baseline)
    claim = "Its values were not shown to track the points conceded."
    if above_zero(fit):
        beats = "better than" if above_zero(edge) else "but not clearly better than"
        claim = f"Its values track the points conceded, {beats} ball position and shot clock alone do."
    return Evidence(
        name="defense_value",
        passed=above_zero(fit) and above_zero(edge),
        claim=claim,
        tested_on=tested_on(play.game, len(possessions.points), "half-court attacks"),
        rows=[
            row("Correlation of a possession's mean value with its result", fit, ""),
            row("The same, from ball position and shot clock alone", possessions.fit(baseline), ""),
            row("The difference", edge, ""),
            *(
                row(f"Conceded in decile {index} of value", points, PER_POSSESSION)
                for index, points in enumerate(possessions.deciles(q), 1)
            ),
        ],
    )


def double_team(trial: Trial, q: Floats) -> Evidence:
    margins, play = doubling_margins(MARGIN), trial.unseen.play
    verdict, possessions = trial.verdict(q, margins), Possessions(trial.unseen)
    found = "lowers" if verdict.passed else "was not shown to lower"
    return Evidence(
        name=DOUBLE_TEAM,
        passed=verdict.passed,
        claim=f"Taking the advice now and then {found} the points conceded, by an estimate from past play.",
        tested_on=tested_on(play.game, len(possessions.points), "half-court attacks"),
        rows=[
            row("Attacks in which the defense doubled at all", possessions.share(play.action), "%"),
            row(
                "Those in which it would", possessions.share(choices(q, usual_in(trial.habit), margins)), "%"
            ),
            *verdict.rows("points saved a possession"),
        ],
    )


def beside_nbnet(
    adviser: Adviser, known: Transitions, trial: Trial, known_rows: Floats, unseen_rows: Floats
) -> dict[str, Any]:
    """Fit NBNet to the same decisions with the same trainer, and compare it with the per-player net."""
    # As published, it may leave a man open in any occupied region, however seldom defenses do.
    net = NBNet(known_rows, float(known.outcome.mean()))
    fit_values(net, replace(known, state=known_rows), greedy(np.ones((len(known), DEFENSES), bool)), NBNET)
    possessions, margins, play = Possessions(trial.unseen), doubling_margins(MARGIN), trial.unseen.play
    figures = {}
    for name, model, rows in (("per_player", adviser.values, play.state), ("nbnet", net, unseen_rows)):
        q = scores_of(model, rows)
        figures[name] = {
            "correlation": possessions.fit(taken(q, play.action)),
            "gain": trial.verdict(q, margins, any_action=model is net).luck_free.heeded,
            "attacks_doubled": possessions.share(choices(q, usual_in(trial.habit) | (model is net), margins)),
            "weights": sum(weights.numel() for weights in model.parameters() if weights.requires_grad),
            "microseconds_a_state": microseconds(model, rows),
        }
    return figures


def microseconds(net: nn.Module, rows: Floats) -> float:
    """A state's cost on the processor, in a batch, so that torch's overhead does not hide it."""
    batch = torch.from_numpy(rows[:SCORED_AT_ONCE])
    net.cpu()
    with torch.no_grad():
        return round(1e6 * min(timeit.repeat(lambda: net(batch), number=1, repeat=20)) / len(batch), 1)
